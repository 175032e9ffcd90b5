/* A script that runs three examples with the function `launch RANKS COMMAND...`, and compares what
 * they give with a run on one host. The ranks do not spin, since each test host takes this
 * machine's cores for its own. */
#ifndef TESTS_HOSTS_EXAMPLES_H
#define TESTS_HOSTS_EXAMPLES_H

#define COMPARE_EXAMPLES                                                                  \
    "export MPJ_SPIN_US=0;"                                                               \
    "launch 2 \"$EXAMPLES/SendRecv\" | diff \"$LAB/../examples/SendRecv.out\" -;"         \
    "\"$EXAMPLES/Heat\" one.ppm >one; launch 4 \"$EXAMPLES/Heat\" four.ppm | diff one -;" \
    "cmp one.ppm four.ppm; launch 4 \"$EXAMPLES/SampleSort\" | sed -n 1p;"

#define EXAMPLES_OUTPUT "400000 keys are in order\n"

#endif
