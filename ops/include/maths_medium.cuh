// The maths functions of `#pragma precision medium`.
#ifndef PRAGMATTE_MATHS_MEDIUM_CUH
#define PRAGMATTE_MATHS_MEDIUM_CUH

#include "maths.cuh"

namespace pragmatte::medium {
PRAGMATTE_MATHS(maths::Compiler)
} // namespace pragmatte::medium

#endif
