package io.berth.bench.whole;

import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A bare round trip: a few bytes to another JVM and back, on a pair of pipes. */
public final class Echo implements AutoCloseable {
    private final byte[] message = new byte[32];
    private final InputStream in;
    private final OutputStream out;

    private Echo(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    static Echo start() throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Echo.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return new Echo(process.getInputStream(), process.getOutputStream());
    }

    public static void main(String[] arguments) throws IOException {
        try (Echo echo = new Echo(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out))) {
            while (echo.receive()) {
                echo.send();
            }
        }
    }

    void roundTrip() {
        try {
            send();
            if (!receive()) {
                throw new EOFException("the echo has ended");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void send() throws IOException {
        out.write(message);
        out.flush();
    }

    private boolean receive() throws IOException {
        return in.readNBytes(message, 0, message.length) == message.length;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
