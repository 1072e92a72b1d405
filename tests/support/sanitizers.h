// Which sanitizer the tests are built with, if any.
#pragma once

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define PRAGMATTE_ADDRESS_SANITIZER
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#elif __has_feature(thread_sanitizer)
#define PRAGMATTE_THREAD_SANITIZER
#endif
#endif
