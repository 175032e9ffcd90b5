/* examples/Pipeline brings every frame through every stage, in order. */
#include "script.h"

LOOP_TEST(each_middle_rank_doubles_the_brightness, DEVICE_COUNT)
{
    assert_prints(_i, "\"$1\" -n 3 \"$2\"",
                  "frame 0 has brightness 255\n"
                  "frame 1 has brightness 257\n"
                  "frame 2 has brightness 259\n"
                  "frame 3 has brightness 261\n"
                  "frame 4 has brightness 263\n");
    assert_prints(_i, "\"$1\" -n 2 \"$2\" | tail -n 1", "frame 4 has brightness 131.5\n");
    assert_prints(_i, "\"$1\" -n 5 \"$2\" | tail -n 1", "frame 4 has brightness 1052\n");
}

TEST(one_rank_alone_is_told_how_to_start)
{
    assert_prints(0, "\"$2\"",
                  "Pipeline needs two ranks or more. Start it with: mpjexec -n 3 ./Pipeline\n");
}
