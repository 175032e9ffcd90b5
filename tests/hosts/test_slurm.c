/* Programs start unchanged on a real Slurm cluster of two nodes. */
#include "examples.h"
#include "lab.h"

#define SLURM_TOOLS "munged mungekey slurmctld slurmd srun sinfo"
#define CLUSTER "hosts a b; start_slurm;"

TEST(the_examples_run_under_srun_with_pmi2)
{
    expect_in_lab(SLURM_TOOLS,
                  CLUSTER "launch() { srun --quiet --mpi=pmi2 -N 2 -n \"$@\"; };" COMPARE_EXAMPLES
                          "launch 4 -m block \"$RANK\" exchange large hosts;"
                          "launch 4 -m cyclic \"$RANK\" hosts",
                  EXAMPLES_OUTPUT "exchanged\nexchanged large\n0 0 2 2\n0 1 0 1\n");
}

TEST(under_srun_without_pmi_init_says_what_to_use)
{
    expect_in_lab(SLURM_TOOLS,
                  CLUSTER "fails_with 'started by srun without.*use mpjexec, srun --mpi=pmi2'"
                          "  srun --mpi=none -N 2 \"$RANK\" exchange",
                  "");
}
