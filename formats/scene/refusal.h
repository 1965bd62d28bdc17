// How the reader gives up from deep inside a file. Its entry points return the error instead.
#pragma once

#include <skerry/result.h>

#include <string>
#include <utility>

namespace skerry::scene {

struct Refusal {
  Error error;
};

[[noreturn]] inline void refuse(std::string place, std::string cause,
                                ErrorCode code = ErrorCode::kInvalidArgument) {
  throw Refusal{{code, std::move(place), std::move(cause)}};
}

}  // namespace skerry::scene
