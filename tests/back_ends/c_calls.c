#include <stdio.h>

typedef struct { double real; int whole; } Mixed;
typedef struct { unsigned char bytes[3]; } Small;
typedef struct { long first, second; } Words;
typedef struct { unsigned char bytes[21]; } Large;

int counter = 41;

Mixed swapped(Mixed value) { return (Mixed){value.whole, value.real}; }

Large crowded(signed char a, Small b, long c, long d, Words e, __int128 f, Mixed g, Large h,
              unsigned short i, float j) {
    printf("%d %d %ld %ld %ld %ld %ld %.1f %d %d %d %.1f\n", a, b.bytes[2], c, d, e.first, e.second,
           (long)(f >> 64), g.real, g.whole, h.bytes[20], i, j);
    fflush(stdout);
    h.bytes[20] += 1;
    return h;
}

unsigned char call_crowded(__typeof__(crowded) *function) {
    Large large = {.bytes[20] = 11};
    return function(-1, (Small){{1, 2, 3}}, 4, 5, (Words){6, 7}, (__int128)8 << 64, (Mixed){9.5, 10},
                    large, 65535, 12.5f).bytes[20];
}

void call_back(void (*function)(void)) {
    counter++;
    function();
    counter = 0;
}
