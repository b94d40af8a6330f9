/*
 * Gives each copy record locks of its own, as each C program has.
 *
 * A POSIX lock belongs to the process, so two copies of a library would both get it, and either would release it by closing
 * the file. A lock on an open file description belongs to that description, and excludes both kinds. So this keeps one
 * description for each file that the copy locks, takes all the copy's locks there, and releases them when the copy closes
 * any descriptor of that file, as POSIX says.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guard.h"

struct locked_file {
    struct locked_file *next;
    dev_t device;
    ino_t inode;
    int description;
    /* The list is one user, and so is each thread that is taking a lock. */
    int users;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct locked_file *_Atomic files;

/* Before glibc 2.33, fstat was no function of the shared library. */
static bool is_regular(int descriptor, struct stat *status) {
    return !syscall(SYS_fstat, descriptor, status) && S_ISREG(status->st_mode);
}

static bool is_the_file(const struct locked_file *file, const struct stat *status) {
    return file->device == status->st_dev && file->inode == status->st_ino;
}

static struct locked_file *add(int descriptor, const struct stat *status) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    int description = open(path, O_RDWR | O_CLOEXEC);
    /* A file that cannot be opened for writing takes no other locks than the library's own descriptor allows. */
    description = description >= 0 ? description : fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    struct locked_file *file = description >= 0 ? malloc(sizeof *file) : NULL;
    if (file) {
        *file = (struct locked_file){files, status->st_dev, status->st_ino, description, 1};
        files = file;
    } else if (description >= 0) {
        close(description);
    }
    return file;
}

static struct locked_file *use(int descriptor, const struct stat *status) {
    pthread_mutex_lock(&mutex);
    struct locked_file *file = files;
    while (file && !is_the_file(file, status)) {
        file = file->next;
    }
    if (file || (file = add(descriptor, status))) {
        file->users++;
    }
    pthread_mutex_unlock(&mutex);
    return file;
}

/* The caller holds the mutex. */
static void leave(struct locked_file *file) {
    if (!--file->users) {
        /* A forked child may have the description too, so closing it is not enough. */
        fcntl(file->description, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
        close(file->description);
        free(file);
    }
}

static bool allows(int descriptor, int command, short type) {
    int mode = command == F_GETLK || type == F_UNLCK ? O_RDWR : fcntl(descriptor, F_GETFL) & O_ACCMODE;
    return mode != (type == F_WRLCK ? O_RDONLY : O_WRONLY);
}

static int lock(int descriptor, int command, struct flock *asked) {
    struct stat status;
    /* The system says what is wrong with such a request. */
    if (!asked || in_forked_child() || !is_regular(descriptor, &status) || !allows(descriptor, command, asked->l_type)) {
        return fcntl(descriptor, command, asked);
    }
    static atomic_bool told;
    if (command != F_GETLK && !atomic_exchange(&told, true)) {
        tell_berth(LOCKS_A_FILE, 0, 0, 0);
    }
    struct locked_file *file = use(descriptor, &status);
    if (!file) {
        errno = ENOLCK;
        return -1;
    }
    struct flock range = *asked;
    range.l_pid = 0;
    if (range.l_whence == SEEK_CUR) {
        range.l_whence = SEEK_SET;
        range.l_start += lseek(descriptor, 0, SEEK_CUR);
    }
    int own_command = command == F_GETLK ? F_OFD_GETLK : command == F_SETLK ? F_OFD_SETLK : F_OFD_SETLKW;
    int result = fcntl(file->description, own_command, &range);
    int error = errno;
    pthread_mutex_lock(&mutex);
    leave(file);
    pthread_mutex_unlock(&mutex);
    errno = error;
    if (result && error == EINVAL) {
        /* Linux before 3.15 has no such locks. */
        return fcntl(descriptor, command, asked);
    } else if (!result && command == F_GETLK && range.l_type == F_UNLCK) {
        asked->l_type = F_UNLCK;
    } else if (!result && command == F_GETLK) {
        *asked = range;
    }
    return result;
}

int guarded_fcntl(int descriptor, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    return command == F_GETLK || command == F_SETLK || command == F_SETLKW ? lock(descriptor, command, argument)
                                                                           : fcntl(descriptor, command, argument);
}

int guarded_lockf(int descriptor, int command, off_t length) {
    struct flock range = {.l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = length};
    if (command == F_LOCK || command == F_TLOCK || command == F_ULOCK) {
        return lock(descriptor, command == F_LOCK ? F_SETLKW : F_SETLK, &range);
    } else if (command != F_TEST) {
        return lockf(descriptor, command, length);
    }
    range.l_type = F_RDLCK;
    if (lock(descriptor, F_GETLK, &range)) {
        return -1;
    } else if (range.l_type != F_UNLCK) {
        errno = EACCES;
        return -1;
    }
    return 0;
}

/* Releases the locks on one file, or on all if there is no status. */
static void release(const struct stat *status) {
    pthread_mutex_lock(&mutex);
    struct locked_file *kept = NULL;
    for (struct locked_file *file = files, *next; file; file = next) {
        next = file->next;
        if (!status || is_the_file(file, status)) {
            leave(file);
        } else {
            file->next = kept;
            kept = file;
        }
    }
    files = kept;
    pthread_mutex_unlock(&mutex);
}

static void release_locks_of(int descriptor) {
    int error = errno;
    struct stat status;
    if (files && !in_forked_child() && is_regular(descriptor, &status)) {
        release(&status);
    }
    errno = error;
}

int guarded_close(int descriptor) {
    release_locks_of(descriptor);
    return close(descriptor);
}

int guarded_fclose(FILE *stream) {
    /* What is buffered must reach the file while the locks still hold. */
    int flushed = files ? fflush(stream) : 0;
    release_locks_of(fileno(stream));
    return fclose(stream) | flushed;
}

/* Tells whether the copy still has a file open that it has locked. */
EXPORTED long berth_guard_has_locks(void) {
    return files != NULL;
}

/* A copy that retires loses its locks, as a program that ends does. */
EXPORTED __attribute__((destructor)) void berth_guard_release_locks(void) {
    if (files && !in_forked_child()) {
        release(NULL);
    }
}
