/* mpjexec starts ranks and lets them find each other. */
#include "shell.h"

#include <local/binding.h>

#include <stdio.h>
#include <unistd.h>

#define THREE_RANKS "rank 0 of 3, 3 here\nrank 1 of 3, 3 here\nrank 2 of 3, 3 here\n"

TEST(ranks_find_each_other)
{
    expect("$MPJEXEC -n 3 $RANK exchange | sort", 0, THREE_RANKS, "");
    expect("$MPJEXEC -np 1 $RANK exchange", 0, "rank 0 of 1, 1 here\n", "");
}

TEST(the_same_ranks_run_under_hydra)
{
    if (access("/usr/bin/mpiexec.hydra", X_OK) != 0) {
        suite_skip("MPICH's mpiexec.hydra is not installed");
        return;
    }
    expect("mpiexec.hydra -n 3 $RANK exchange | sort", 0, THREE_RANKS, "");
}

TEST(an_mpich_program_runs)
{
    if (access("/usr/bin/mpicc.mpich", X_OK) != 0 ||
        access("/usr/lib/x86_64-linux-gnu/libmpich.so", R_OK) != 0) {
        suite_skip("MPICH's compiler and library are not installed");
        return;
    }
    expect("mpicc.mpich -include mpi.h -xc - <<<'int main(void) { int n = 1; MPI_Init(0, 0);"
           "MPI_Allreduce(MPI_IN_PLACE, &n, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);"
           "MPI_Finalize(); return n != 3; }' && $MPJEXEC -n 3 ./a.out",
           0, "", "");
}

TEST(arguments_after_the_program_are_its_own)
{
    expect("$MPJEXEC -n 1 printf '[%s]' -n '' 'a b' --help", 0, "[-n][][a b][--help]", "");
}

TEST(help_and_version_go_to_standard_output)
{
    expect("$MPJEXEC --help | grep -c '^Usage: mpjexec'", 0, "1\n", "");
    expect("$MPJEXEC --version | grep -c '^mpjexec [0-9]'", 0, "1\n", "");
}

TEST(a_mistake_gets_one_line)
{
    expect("$MPJEXEC -n 4 ./nothing", 127, "",
           "mpjexec: cannot run ./nothing: No such file or directory\n");
    expect("touch plain; $MPJEXEC -n 4 ./plain", 126, "",
           "mpjexec: cannot run ./plain: Permission denied\n");
    expect("ln -s $RANK mine; $MPJEXEC -n 4 mine", 127, "",
           "mpjexec: cannot run mine: it is not in PATH; try ./mine\n");
    expect("$MPJEXEC -n 2x true", 2, "",
           "mpjexec: -n takes a number of ranks, 1 or more, not \"2x\"\n");
    expect("$MPJEXEC -n", 2, "", "mpjexec: -n needs a value; see mpjexec --help\n");
    expect("$MPJEXEC -n 2 --fast true", 2, "",
           "mpjexec: unknown option --fast; see mpjexec --help\n");
    expect("$MPJEXEC -n 2 --bind socket true", 2, "",
           "mpjexec: --bind takes \"core\" or \"none\", not \"socket\"\n");
    expect("$MPJEXEC true", 2, "",
           "mpjexec: say how many ranks to start, as in: mpjexec -n 2 true\n");
    expect("$MPJEXEC -n 2", 2, "",
           "mpjexec: no program to run; usage: mpjexec -n N PROGRAM [ARGUMENT]...\n");
}

TEST(a_low_soft_limit_on_files_is_raised_and_a_low_hard_one_is_named)
{
    expect("ulimit -Sn 64; $MPJEXEC -n 128 $RANK exchange | wc -l", 0, "128\n", "");
    expect("ulimit -n 64; $MPJEXEC -n 128 true", 1, "",
           "mpjexec: 128 ranks need 416 open files, but the hard limit (ulimit -Hn) is 64\n");
}

TEST(a_rank_inherits_one_descriptor_more_than_a_plain_command)
{
    expect("echo $(($($MPJEXEC -n 1 ls /proc/self/fd | wc -l) - $(ls /proc/self/fd | wc -l)))", 0,
           "1\n", "");
}

TEST(a_job_runs_with_its_standard_streams_closed)
{
    expect("$MPJEXEC -n 2 $RANK exchange <&- >&- 2>&-", 0, "", "");
}

TEST(bound_ranks_take_cores_in_turn_and_the_launcher_keeps_them_all)
{
    size_t order[CPU_SETSIZE];
    cpu_set_t allowed;

    ck_assert_int_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    size_t count = binding_order(&allowed, binding_core_of, order);
    struct run_result result = shell("$MPJEXEC -n 5 --bind core $RANK cpus");

    ck_assert_int_eq(result.status, 0);
    for (size_t rank = 0; rank < 5; rank++) {
        char line[96];

        snprintf(line, sizeof line, "rank %zu has 1 of %d: cpu %zu\n", rank, CPU_COUNT(&allowed),
                 order[rank % count]);
        ck_assert_msg(strstr(result.out, line), "no %s in %s", line, result.out);
    }
    run_result_free(&result);
}

static size_t neighbours_share_a_core(size_t cpu)
{
    return cpu - cpu % 2;
}

TEST(every_core_is_used_before_a_second_hardware_thread)
{
    static const size_t expected[] = {1, 2, 4, 3, 5};
    size_t order[CPU_SETSIZE];
    cpu_set_t allowed;

    CPU_ZERO(&allowed);
    for (size_t cpu = 1; cpu <= 5; cpu++)
        CPU_SET(cpu, &allowed);
    ck_assert_uint_eq(binding_order(&allowed, neighbours_share_a_core, order), 5);
    ck_assert_mem_eq(order, expected, sizeof expected);
}

TEST(text_that_cannot_be_printed_is_a_failure)
{
    expect("$MPJEXEC --version >/dev/full", 1, "",
           "mpjexec: cannot print: No space left on device\n");
}
