/* A communicator's life. */
#include "core/communicator.h"

#include "core/handlers.h"

#include <pthread.h>
#include <stdlib.h>

comm_t comm_world = {.handle = MPI_COMM_WORLD,
                     .handler = MPI_ERRORS_ARE_FATAL,
                     .attributes = {OWNER_COMM, MPI_COMM_WORLD, NULL},
                     .name = "MPI_COMM_WORLD"};
comm_t comm_self = {.handle = MPI_COMM_SELF,
                    .handler = MPI_ERRORS_ARE_FATAL,
                    .attributes = {OWNER_COMM, MPI_COMM_SELF, NULL},
                    .name = "MPI_COMM_SELF"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static comm_t *newest;

static void adopt(comm_t *comm, mpjdev_comm_t dev)
{
    int remote_size = mpjdev_remote_size(dev);

    comm->rank = mpjdev_id(dev);
    comm->size = mpjdev_size(dev);
    comm->is_inter = remote_size > 0;
    comm->peers = comm->is_inter ? remote_size : comm->size;
    pthread_mutex_lock(&lock);
    comm->dev = dev;
    pthread_mutex_unlock(&lock);
}

void comms_start(void)
{
    adopt(&comm_world, MPJDEV_WORLD);
    adopt(&comm_self, MPJDEV_SELF);
}

void comms_stop(void)
{
    comm_world.dev = comm_self.dev = MPJDEV_COMM_NULL;
    for (comm_t *comm = newest; comm; comm = comm->next)
        comm->dev = MPJDEV_COMM_NULL;
}

void comm_explain(MPI_Comm handle)
{
    if (check_running())
        return;
    if (handle == MPI_COMM_NULL)
        mpj_set_error("the communicator is MPI_COMM_NULL");
    else
        mpj_set_error("the handle %p is no communicator that can be used", (void *)handle);
}

int comm_new(const comm_t *parent, mpjdev_comm_t dev, MPI_Comm *made)
{
    comm_t *comm = malloc(sizeof *comm);

    if (!comm) {
        mpjdev_comm_free(dev);
        return fail_for_memory("a communicator");
    }
    *comm = (comm_t){.handle = comm,
                     .handler = handler_of(parent),
                     .attributes = {OWNER_COMM, comm, NULL},
                     .references = 1,
                     .link = &newest};
    adopt(comm, dev);

    pthread_mutex_lock(&lock);
    comm->next = newest;
    if (newest)
        newest->link = &comm->next;
    newest = comm;
    pthread_mutex_unlock(&lock);
    *made = comm;
    return MPI_SUCCESS;
}

int comm_destroy(comm_t *comm)
{
    int result = attributes_clear(&comm->attributes);

    if (!result)
        comm_release(comm);
    return result;
}

void comm_retain(comm_t *comm)
{
    if (handle_is_address(comm->handle))
        comm->references++;
}

void comm_release(comm_t *comm)
{
    if (!handle_is_address(comm->handle) || --comm->references)
        return;
    pthread_mutex_lock(&lock);
    *comm->link = comm->next;
    if (comm->next)
        comm->next->link = comm->link;
    pthread_mutex_unlock(&lock);

    mpjdev_comm_free(comm->dev);
    handler_release(comm->handler);
    free(comm->topology);
    free(comm);
}

/* One whose last reference has gone stays in the list until its releaser gets the lock. */
static bool retain_if_alive(comm_t *comm)
{
    size_t references = comm->references;

    while (references &&
           !atomic_compare_exchange_weak(&comm->references, &references, references + 1))
        continue;
    return references;
}

comm_t *comm_with(mpjdev_comm_t dev)
{
    if (dev == MPJDEV_WORLD || dev == MPJDEV_SELF)
        return dev == MPJDEV_WORLD ? &comm_world : &comm_self;
    pthread_mutex_lock(&lock);

    comm_t *comm = dev ? newest : NULL;
    while (comm && !(comm->dev == dev && retain_if_alive(comm)))
        comm = comm->next;
    pthread_mutex_unlock(&lock);
    return comm;
}
