package io.berth.cli;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The stream for a result that a program reads. It is the only way to the real standard output: whatever a library or
 * a bundle prints there goes to standard error.
 */
final class ReservedOutput extends OutputStream {
    /**
     * Names a file that gets the result instead. The Maven plugin sets it, because that also works on Windows, and
     * keeps out what the JVM prints before this class runs.
     */
    private static final String FILE_PROPERTY = "io.berth.cli.result";

    private static final int STDOUT = 1;
    private static final int STDERR = 2;
    private static final int EINTR = 4;

    interface Libc extends Library {
        int dup(int descriptor) throws LastErrorException;

        int dup2(int from, int to) throws LastErrorException;

        NativeLong write(int descriptor, ByteBuffer bytes, NativeLong count) throws LastErrorException;
    }

    private final Libc libc = Native.load(Platform.C_LIBRARY_NAME, Libc.class);
    private final int descriptor = libc.dup(STDOUT);

    private ReservedOutput() {}

    /** Must be called before any library is loaded. */
    static PrintStream open() throws IOException {
        String file = System.getProperty(FILE_PROPERTY);
        if (file != null) {
            return new PrintStream(new FileOutputStream(file), true, StandardCharsets.UTF_8);
        }
        // On Windows, each C runtime has descriptors of its own.
        if (Platform.isWindows()) {
            return System.out;
        }
        try {
            ReservedOutput output = new ReservedOutput();
            output.libc.dup2(STDERR, STDOUT);
            return new PrintStream(output, true, StandardCharsets.UTF_8);
        } catch (LastErrorException | LinkageError e) {
            // A stream is closed, or JNA cannot start, which the status of each backend is about to explain.
            return System.out;
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
        while (rest.hasRemaining()) {
            try {
                NativeLong written = libc.write(descriptor, rest, new NativeLong(rest.remaining()));
                rest.position(rest.position() + written.intValue());
            } catch (LastErrorException e) {
                if (e.getErrorCode() != EINTR) {
                    throw new IOException(e);
                }
            }
        }
    }
}
