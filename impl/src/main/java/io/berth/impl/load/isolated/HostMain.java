package io.berth.impl.load.isolated;

import io.berth.impl.call.link.DynamicCall;
import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Signature;
import io.berth.impl.call.op.SharedRegion;
import io.berth.impl.os.Libc;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/**
 * The child process. Each line of its input names two pipes of its parent's, and gets a thread that answers calls on
 * them. When its input ends, however the parent went, it kills itself and all that it has started.
 */
final class HostMain {
    private static final int SIGKILL = 9;
    private static final int LINE_BUFFERED = 1;

    private final InputStream requests;
    private final OutputStream replies;
    private final ByteBuffer request = Wire.buffer(Wire.MAX_REQUEST_BYTES);
    private final ByteBuffer reply = Wire.buffer(Wire.REPLY_BYTES);

    private HostMain(InputStream requests, OutputStream replies) {
        this.requests = requests;
        this.replies = replies;
    }

    /** Takes the parent's id, the stack size, where to note an exit, and each shared region's descriptor, base and size. */
    public static void main(String[] arguments) throws IOException {
        long[] numbers = new long[arguments.length];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = Long.parseLong(arguments[i]);
        }
        // A group of its own keeps a terminal's signals away, and makes its descendants known.
        Libc.call("setsid");
        for (int i = 3; i < numbers.length; i += 3) {
            if (!new SharedRegion((int) numbers[i], numbers[i + 1], numbers[i + 2]).attach(numbers[0])) {
                System.err.println("cannot map the container's shared memory through /proc");
                Libc.call("_exit", 1);
            }
        }
        Libc.call("__cxa_atexit", Libc.symbol(0, "time"), numbers[2], 0L);
        Libc.call(
                "setvbuf",
                DynamicCall.MEMORY.view(Libc.symbol(0, "stdout"), Long.BYTES).getLong(),
                0L,
                LINE_BUFFERED,
                0L);
        String descriptors = "/proc/".concat(arguments[0]).concat("/fd/");
        try (BufferedReader orders =
                new BufferedReader(new InputStreamReader(takeInput(), StandardCharsets.US_ASCII))) {
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                int space = line.indexOf(' ');
                HostMain connection = new HostMain(
                        new FileInputStream(descriptors.concat(line.substring(0, space))),
                        new FileOutputStream(descriptors.concat(line.substring(space + 1))));
                new Thread(null, connection::serve, "berth-call", numbers[1]).start();
            }
        } catch (IOException | RuntimeException | Error e) {
            e.printStackTrace(System.err);
        } finally {
            endAll();
        }
    }

    /** A library that reads standard input must not get the orders. */
    private static InputStream takeInput() throws IOException {
        InputStream orders = new FileInputStream("/proc/self/fd/0");
        Libc.call("dup2", (int) Libc.call("open", Libc.terminated("/dev/null"), 0), 0);
        return orders;
    }

    private static void endAll() {
        Libc.call("kill", 0, SIGKILL);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Both were allocated on the heap.
    private void serve() {
        try (requests;
                replies) {
            // The first reply says that both pipes are open.
            for (replies.write(reply.array()); requests.read(request.array()) > 0; replies.write(reply.array())) {
                answer(request.clear().get());
            }
        } catch (IOException | RuntimeException | Error e) {
            // Its caller would wait for ever.
            e.printStackTrace(System.err);
            endAll();
        }
    }

    private void answer(byte kind) {
        long first = request.getLong();
        switch (kind) {
            case Wire.OPEN ->
                reply.putLong(
                        Wire.VALUE_OFFSET, open(first, DynamicCall.MEMORY.view(request.getLong(), request.getInt())));
            case Wire.SYMBOL -> reply.putLong(Wire.VALUE_OFFSET, Libc.symbol(first, text(request.getLong())));
            case Wire.CALL -> call(first);
            default -> callWithStructs(first, DynamicCall.MEMORY.view(request.getLong(), request.getInt()));
        }
    }

    private static long open(long path, ByteBuffer error) {
        try {
            return Libc.open(text(path));
        } catch (Libc.LoaderError e) {
            byte[] message = String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8);
            error.put(message, 0, Math.min(message.length, error.limit() - 1));
            return 0;
        }
    }

    private static String text(long address) {
        return StandardCharsets.UTF_8
                .decode(DynamicCall.MEMORY.view(address, (int) Libc.call("strlen", address)))
                .toString();
    }

    private void call(long function) {
        Layout result = Wire.getLayout(request);
        int fixed = request.getShort();
        boolean errno = request.get() != 0;
        Object[] arguments = new Object[request.getShort()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = Wire.getValue(request, Objects.requireNonNull(Wire.getLayout(request)));
        }
        if (errno) {
            DynamicCall.clearErrno();
        }
        Object value =
                DynamicCall.withScalars(function, result == null ? void.class : result.carrier(), fixed, arguments);
        reply.putInt(Wire.ERRNO_OFFSET, errno ? DynamicCall.errno() : 0);
        if (result != null && value != null) {
            Wire.putValue(reply.position(Wire.VALUE_OFFSET), result, value);
        }
    }

    private static void callWithStructs(long function, ByteBuffer block) {
        Layout result = Wire.getLayout(block);
        List<Layout> parameters = Wire.getLayouts(block);
        Object[] arguments =
                parameters.stream().map(layout -> Wire.getValue(block, layout)).toArray();
        Object value = DynamicCall.withStructs(function, new Signature(result, parameters, false, false), arguments);
        if (result != null && value != null) {
            Wire.putValue(block.clear(), result, value);
        }
    }
}
