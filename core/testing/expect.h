/* What the tests in C share. */
#ifndef SKERRY_CORE_C_API_EXPECT_H_
#define SKERRY_CORE_C_API_EXPECT_H_

/* A later field could hide in padding, where an old program leaves rubbish. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include <skerry.h>
#pragma GCC diagnostic pop

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect(int holds, const char* text, const char* file, int line) {
  if (holds) return;
  (void)fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, text, skerry_last_error());
  exit(1);
}

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define NEAR(value, expected, tolerance) EXPECT(fabs((double)(value) - (expected)) <= (tolerance))
#define OK(call) EXPECT((call) == SKERRY_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(skerry_last_error(), words))
#define SAME_ID(x, y) EXPECT((x).index == (y).index && (x).generation == (y).generation)

#endif
