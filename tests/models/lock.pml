/* The biased lock of mpjdev/progress/lock.h, with its owner and two other threads.
 *
 * The owner's plain stores wait in a buffer, which the mutex and membarrier(2) drain. The others
 * store only under the mutex, with a fence.
 * Promise: one thread at a time holds the lock, it sees all that the last holder wrote, and nobody
 * is stuck.
 *
 * Each NO_... switch leaves out one step, and must break the promise. */
bool biased, owner_inside, mutex;
bool guarded; /* stands for the library's state: each holder flips it */

mtype = { OWNER_INSIDE, GUARDED };
chan store_buffer = [4] of { mtype, bool };

/* Known only to the model. */
byte holders;
bool last_written;

inline take_mutex()
{
    atomic { !mutex -> mutex = true }
    if
    :: biased ->
        biased = false;
#ifndef NO_MEMBARRIER
        empty(store_buffer);
#endif
#ifndef NO_WAIT_FOR_OWNER
        !owner_inside
#endif
    :: else
    fi
}

/* The owner reads its own stores back from the buffer. */
inline hold(is_owner)
{
    holders++;
    assert(holders == 1);
    assert(guarded == last_written || (is_owner && store_buffer ?? [GUARDED, eval(last_written)]));
    last_written = !last_written;
    if
    :: is_owner -> store_buffer ! GUARDED, last_written
    :: else -> guarded = last_written
    fi;
    holders--
}

active proctype owner()
{
    do
    :: store_buffer ! OWNER_INSIDE, true;
        if
        :: biased ->
            hold(true);
            store_buffer ! OWNER_INSIDE, false
        :: else ->
            store_buffer ! OWNER_INSIDE, false;
            empty(store_buffer);
            take_mutex();
            hold(true);
            empty(store_buffer);
            if
            :: biased = true /* its streak has earned the bias */
            :: skip
            fi;
            mutex = false
        fi
    :: break
    od
}

active [2] proctype other()
{
    do
    :: true -> take_mutex(); hold(false); mutex = false
    :: break
    od
}

active proctype drain()
{
end:
    do
    :: store_buffer ? OWNER_INSIDE, owner_inside
    :: store_buffer ? GUARDED, guarded
    od
}
