package io.berth.impl.os;

/** The system's dynamic loader. A handle stands for all the libraries of one stub. */
public interface Loader {
    static Loader current() {
        return Platform.current() == Platform.WINDOWS ? WindowsLoader.INSTANCE : Libc.LOADER;
    }

    long open(String stub) throws Libc.LoaderError;

    /** Returns zero if there is none. */
    long symbol(long handle, String name);

    void close(long handle);

    boolean isLoaded(String name);
}
