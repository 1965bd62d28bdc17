// The whole public API.
#pragma once

#include <skerry/batch.h>
#include <skerry/recorder.h>
#include <skerry/solver.h>
#include <skerry/version.h>
#include <skerry/world.h>
