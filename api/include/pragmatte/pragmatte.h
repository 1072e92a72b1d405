// Pragmatte's C++ API. Every failure is a std::runtime_error whose message names the place and the cause.
#pragma once

#include <pragmatte/array_view.h>
#include <pragmatte/composition.h>
#include <pragmatte/engine.h>
#include <pragmatte/kernel.h>
