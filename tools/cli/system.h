// What the command needs of the operating system beyond standard C++. Paths and texts are UTF-8:
// on Windows, skerry.manifest makes that the code page of the arguments and of the C library.
#pragma once

#include <cstdio>
#include <string>

namespace skerry::cli {

// Makes a closed pipe or a full quota fail a write instead of ending the program, and a Windows
// console show UTF-8 until the program ends.
void prepare_process();

bool stderr_is_terminal();
// Any other thread that prints there waits for ever.
void keep_stderr_to_this_thread();

// These set errno when they fail.
std::FILE* create_unless_present(const std::string& path);
bool may_write(const std::string& path);
bool flush_to_disk(std::FILE* file);

// Makes a rename in the folder last through a power cut. Some file systems cannot, and need not.
void flush_folder_to_disk(const std::string& folder);

// Both give null when they fail, and `library_error` says why.
void* load_library(const std::string& path);
void* find_function(void* library, const char* name);
std::string library_error();

}  // namespace skerry::cli
