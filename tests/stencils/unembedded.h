/* A header that forgets to embed itself. */
#define FORGOTTEN_VALUE 2
