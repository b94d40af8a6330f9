/* Asks for the versions that glibc 2.17 has of the functions that later got new ones, whichever glibc builds this. */
#ifndef __ASSEMBLER__

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

#define AS_AT_FIRST(name) __asm__(".symver " #name "," #name "@" FIRST_GLIBC)

AS_AT_FIRST(dladdr);
AS_AT_FIRST(dlclose);
AS_AT_FIRST(dlerror);
AS_AT_FIRST(dlsym);
AS_AT_FIRST(fcntl);
AS_AT_FIRST(pthread_attr_getstack);
AS_AT_FIRST(pthread_attr_setstacksize);
AS_AT_FIRST(pthread_create);
AS_AT_FIRST(pthread_getattr_np);
AS_AT_FIRST(pthread_key_create);
AS_AT_FIRST(pthread_setspecific);

#endif
