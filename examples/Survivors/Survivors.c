/* A master counts the primes below a million, a stretch at a time, with workers that may die.
 * A dead worker's stretch goes to another, so the total is right while one of them lives.
 *
 *     cc Survivors.c -o Survivors $(pkg-config --cflags --libs mpjdev)
 *     mpjexec --keep-going -n 4 ./Survivors 2
 *
 * The arguments name workers that kill themselves when they get their first task.
 */
#include <mpjdev.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MASTER = 0,
    MOST_RANKS = 64,
    TASKS = 20,
    STRETCH = 50000, /* numbers in a task */
    STOP = -1        /* the task that sends a worker home */
};

static void check(int result)
{
    if (result != MPJ_OK) {
        fprintf(stderr, "Survivors: %s\n", mpj_last_error());
        mpjdev_abort(EXIT_FAILURE);
    }
}

/* ---- The master ---- */

static int todo[TASKS], todo_count;

/* By rank. There is a receive for each busy worker, since one from any source would go on waiting
 * for a dead worker as long as another lives. */
static mpjdev_request_t answers[MOST_RANKS];
static int task_of[MOST_RANKS], count_from[MOST_RANKS];
static bool is_dead[MOST_RANKS];

/* A send to a dead worker may succeed or fail. Either way, the receive of its answer will tell. */
static void tell(int worker, int task)
{
    int result = mpjdev_send_array(MPJDEV_WORLD, &task, 1, MPJBUF_INT32, worker, 0);

    if (result != MPJ_EPEER)
        check(result);
}

static void deal_to_idle_workers(int size)
{
    for (int worker = 1; worker < size && todo_count > 0; worker++) {
        if (is_dead[worker] || answers[worker] != MPJDEV_REQUEST_NULL)
            continue;
        task_of[worker] = todo[--todo_count];
        tell(worker, task_of[worker]);
        check(mpjdev_irecv_array(MPJDEV_WORLD, &count_from[worker], 1, MPJBUF_INT32, worker, 0,
                                 &answers[worker]));
    }
}

static void lead(int size)
{
    int total = 0;
    size_t worker;

    for (todo_count = 0; todo_count < TASKS; todo_count++)
        todo[todo_count] = todo_count;
    for (;;) {
        deal_to_idle_workers(size);

        int result = mpjdev_wait_any(answers, (size_t)size, &worker, NULL);
        if (worker == MPJDEV_NO_INDEX)
            break;
        if (result == MPJ_EPEER) {
            printf("worker %zu has died, and its task goes back on the pile\n", worker);
            is_dead[worker] = true;
            todo[todo_count++] = task_of[worker];
        } else {
            check(result);
            total += count_from[worker];
        }
    }
    if (todo_count > 0)
        printf("no worker is left for %d tasks\n", todo_count);
    else
        printf("there are %d primes below %d\n", total, TASKS * STRETCH);
    for (int rank = 1; rank < size; rank++)
        tell(rank, STOP);
}

/* ---- A worker ---- */

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

static void work(bool is_doomed)
{
    for (;;) {
        int task, count = 0;

        check(mpjdev_recv_array(MPJDEV_WORLD, &task, 1, MPJBUF_INT32, MASTER, 0, NULL));
        if (task == STOP)
            return;
        if (is_doomed)
            raise(SIGKILL);
        for (int number = task * STRETCH; number < (task + 1) * STRETCH; number++)
            count += is_prime(number);
        check(mpjdev_send_array(MPJDEV_WORLD, &count, 1, MPJBUF_INT32, MASTER, 0));
    }
}

int main(int argc, char **argv)
{
    check(mpjdev_init());

    int rank = mpjdev_id(MPJDEV_WORLD), size = mpjdev_size(MPJDEV_WORLD);
    bool is_doomed = false;
    for (int i = 1; i < argc; i++)
        is_doomed |= strtol(argv[i], NULL, 10) == rank;

    if (size < 2 || size > MOST_RANKS)
        printf("Survivors needs 2 to %d ranks: mpjexec --keep-going -n 4 ./Survivors 2\n",
               MOST_RANKS);
    else if (rank == MASTER)
        lead(size);
    else
        work(is_doomed);

    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
