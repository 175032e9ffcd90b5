/* The sleep handshake of xdev-shm/doorbell.c, in the order that progress_arm uses it.
 *
 * A writer sends FRAMES frames through a ring of SLOTS, and either rank may fall asleep whenever it
 * cannot go on. Each rank's stores wait in a buffer until a fence, or until they happen to drain.
 * Promise: both ranks end. A lost wake-up shows as an invalid end state.
 *
 * Each NO_... switch leaves out one step, and must break the promise. */
#define FRAMES 4
#define SLOTS 2

#define WRITER 0
#define READER 1
#define PEER (1 - me)

#define BELL_FRAME 1
#define BELL_ROOM 2
#define ONE_ARMING 4

/* Shared memory. A rank writes only its own entries. */
byte position[2]; /* frames published by the writer, and consumed by the reader */
byte doorbell[2];
bool socket_is_readable[2];

mtype = { POSITION, DOORBELL };
chan store_buffer[2] = [3] of { mtype, byte };

#define CAN_MOVE \
    (me == WRITER -> moved - position[READER] < SLOTS : position[WRITER] > moved)

inline fence()
{
    empty(store_buffer[me])
}

inline arm(wanted)
{
    atomic {
        bells = wanted;
        armings = armings + ONE_ARMING;
        store_buffer[me] ! DOORBELL, armings | bells
    }
#ifndef NO_ARM_FENCE
    fence()
#endif
}

/* Once for each arming. The socket's own locks order the ring after earlier stores. */
inline ring_if_armed()
{
    seen = doorbell[PEER];
    if
    :: (seen & (me == WRITER -> BELL_FRAME : BELL_ROOM)) && seen != rung ->
        atomic { fence(); rung = seen; socket_is_readable[PEER] = true }
    :: else
    fi;
    seen = 0
}

/* rings_publish or rings_consume, with the look that has no fence. */
inline move()
{
    atomic { moved++; store_buffer[me] ! POSITION, moved; bell_is_due = true }
    ring_if_armed()
}

inline flush()
{
#ifndef NO_FLUSH_FENCE
    fence();
#endif
    if
    :: bell_is_due -> ring_if_armed(); bell_is_due = false
    :: else
    fi
}

inline answer()
{
    if
    :: socket_is_readable[me] ->
        socket_is_readable[me] = false;
#ifndef NO_REARMING
        if
        :: bells -> arm(bells)
        :: else
        fi
#endif
    :: else
    fi
}

inline fall_asleep()
{
#ifdef NO_ROOM_BELL
    arm(BELL_FRAME);
#else
    arm((me == WRITER -> BELL_FRAME | BELL_ROOM : BELL_FRAME));
#endif
    flush();
    answer();
    if
#ifndef NO_LAST_LOOK
    :: CAN_MOVE -> move()
#endif
    :: else -> socket_is_readable[me]; answer()
    fi;
    arm(0)
}

proctype rank(bit me)
{
    byte moved, bells, armings, rung, seen;
    bool bell_is_due;

    do
    :: moved == FRAMES -> break
    :: moved < FRAMES && CAN_MOVE -> move()
    :: moved < FRAMES && !CAN_MOVE -> fall_asleep()
    od;
    /* The application computes from here on, and the helper thread turns the loop. */
#ifndef NO_HELPER_FLUSH
    flush()
#endif
}

proctype drain(bit me)
{
end:
    do
    :: store_buffer[me] ? POSITION, position[me]
    :: store_buffer[me] ? DOORBELL, doorbell[me]
    od
}

init
{
    atomic { run drain(WRITER); run drain(READER); run rank(WRITER); run rank(READER) }
}
