// Puts a replay into the viewer's page.
#pragma once

#include <string>
#include <string_view>

#include "formats/replay/replay_builder.h"

namespace skerry::viewer {

// The page with its styles and script, three.js included. `bundle` generates the definition.
std::string_view page_template();

// One HTML file that needs nothing else.
std::string make_page(const replay::Replay& replay);

}  // namespace skerry::viewer
