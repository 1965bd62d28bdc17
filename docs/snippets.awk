# Turns each C++ block of the Markdown files into a test. A block that has a `main` is a program;
# any other is the body of a function, in which the names of docs/snippet_context.h are known.

BEGIN { print "#include \"docs/snippet_context.h\"" }

/^```cpp$/ {
  inside = 1
  first = FNR + 1
  text = ""
  next
}

inside && /^```$/ {
  inside = 0
  name = FILENAME "_" first
  gsub(/[^A-Za-z0-9]/, "_", name)
  line = "#line " first " \"" FILENAME "\"\n"
  if (sub(/int main\(\)/, "void run()", text)) {
    printf "namespace %s {\n%s%s}\nTEST(Program, %s) { %s::run(); }\n", name, line, text, name, name
  } else {
    printf "namespace skerry {\nTEST_F(Snippet, %s) {\n%s%s}\n}\n", name, line, text
  }
}

inside { text = text $0 "\n" }
