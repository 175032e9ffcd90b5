/* The settings, from one list. Each is read from the variable MPJ_<NAME> at init. */
#ifndef MPJDEV_SETTINGS_H
#define MPJDEV_SETTINGS_H

#include <net/if.h>
#include <stddef.h>

enum device_choice {
    DEVICE_AUTO,
    DEVICE_SHM,
    DEVICE_TCP
};

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* field, NAME, kind, default, least, most, choices */
#define SETTINGS(X)                                                                 \
    X(device, DEVICE, CHOICE, DEVICE_AUTO, DEVICE_AUTO, DEVICE_TCP, "auto|shm|tcp") \
    X(spin_us, SPIN_US, INTEGER, 500, 0, 60000000, NULL)                            \
    X(first_port, FIRST_PORT, INTEGER, 0, 0, 65535, NULL)                           \
    X(last_port, LAST_PORT, INTEGER, 65535, 1, 65535, NULL)                         \
    X(init_timeout, INIT_TIMEOUT, INTEGER, 300, 1, 1000000, NULL)                   \
    X(connect_timeout, CONNECT_TIMEOUT, INTEGER, 30, 1, 1000000, NULL)              \
    X(unexpected_cap, UNEXPECTED_CAP, SIZE, 256 * MIB, 0, 1024 * GIB, NULL)         \
    X(eager_limit, EAGER_LIMIT, SIZE, 4 * MIB, 0, GIB, NULL)                        \
    X(ring_slots, RING_SLOTS, POWER_OF_TWO, 256, 4, 65536, NULL)                    \
    X(loan_pool, LOAN_POOL, SIZE, 16 * GIB, 0, 16 * GIB, NULL)

#define AS_FIELD(field, ...) size_t field;
struct settings {
    SETTINGS(AS_FIELD)
    char interface[IF_NAMESIZE]; /* MPJ_INTERFACE; "" for all */
};
#undef AS_FIELD

extern struct settings settings;

/* MPJ_EINVAL names the first bad variable and what it allows. */
int settings_load(void);

#endif
