/* The length of an array, for tests with Check and without. */
#ifndef TESTS_COUNT_OF_H
#define TESTS_COUNT_OF_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
