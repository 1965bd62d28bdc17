// The whole public API.
#pragma once

#include <skerry/version.h>
#include <skerry/world.h>
