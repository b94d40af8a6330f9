package io.berth.clients;

import java.lang.System.Logger.Level;

/** Writes to the JDK's log, which containers take into their own, in the form of the runtime's lines. */
final class Log {
    private Log() {}

    static void info(String backend, String client, String text) {
        write(Level.INFO, backend, client, text);
    }

    static void warn(String backend, String client, String text) {
        write(Level.WARNING, backend, client, text);
    }

    private static void write(Level level, String backend, String client, String text) {
        System.getLogger("io.berth").log(level, backend + ": client " + client + " " + text);
    }
}
