package io.berth.impl.load.isolated;

import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.PrimitiveArrays;
import io.berth.impl.call.link.Scalar;
import io.berth.impl.call.link.Signature;
import io.berth.impl.call.link.Undelivered;
import io.berth.impl.call.op.SharedHeap;
import io.berth.impl.load.OpenLibrary;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import io.berth.impl.probe.ChildExit;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls into a host. Arrays go through shared memory, in and out again. */
final class RemoteLinker implements Linker, Linker.Downcalls {
    private static final MethodHandle INVOKE = Handles.ownStatic(
            MethodHandles.lookup(),
            "invoke",
            Object.class,
            RemoteLinker.class,
            long.class,
            Signature.class,
            Object[].class);

    private final HostProcess process;
    private final RemoteMemory memory;
    private final Map<String, Long> libc = new ConcurrentHashMap<>();

    RemoteLinker(HostProcess process, SharedHeap heap) {
        this.process = process;
        memory = new RemoteMemory(heap, this::copyWithLibc);
    }

    @Override
    public Downcalls openDowncalls() {
        return this;
    }

    @Override
    public Upcall upcall(Signature signature, Function<Object[], @Nullable Object> target) {
        throw new IllegalArgumentException("a callback cannot cross into the process of an isolated backend");
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public MethodHandle link(long address, Signature signature) {
        MethodType type = signature.carriers();
        type = signature.variadic() ? type.appendParameterTypes(Object[].class) : type;
        type = signature.errno() ? type.appendParameterTypes(int[].class) : type;
        return MethodHandles.insertArguments(INVOKE, 0, this, address, signature)
                .asCollector(Object[].class, type.parameterCount())
                .asType(type);
    }

    /** A handle holds nothing in the host. */
    @Override
    public void close() {}

    static @Nullable Object invoke(RemoteLinker linker, long function, Signature signature, Object[] arguments) {
        if (signature.passesStructs()) {
            return linker.callWithStructs(function, signature, arguments);
        }
        Object[] lowered = arguments.clone();
        int[] arrays = IntStream.range(0, signature.parameters().size())
                .filter(i -> signature.parameters().get(i) instanceof Layout.Contents)
                .toArray();
        try {
            for (int i : arrays) {
                lowered[i] = PrimitiveArrays.lend(linker.memory, arguments[i]);
            }
            Object result = linker.call(function, signature, lowered);
            for (int i : arrays) {
                PrimitiveArrays.takeBack(linker.memory, (Long) lowered[i], arguments[i]);
            }
            return result;
        } finally {
            for (int i : arrays) {
                if (lowered[i] instanceof Long copy && copy != 0) {
                    linker.memory.free(copy);
                }
            }
        }
    }

    private @Nullable Object call(long function, Signature signature, Object[] arguments) {
        int fixed = signature.parameters().size();
        Object[] rest = signature.variadic() ? (Object[]) arguments[fixed] : null;
        Layout result = signature.result();
        Connection connection = process.claim();
        try {
            ByteBuffer request = connection.newRequest(Wire.CALL, function);
            Wire.putLayout(request, result);
            request.putShort((short) (rest == null ? 0 : fixed))
                    .put((byte) (signature.errno() ? 1 : 0))
                    .putShort((short) (fixed + (rest == null ? 0 : rest.length)));
            for (int i = 0; i < fixed; i++) {
                put(
                        request,
                        signature.parameters().get(i) instanceof Scalar scalar ? scalar : Scalar.POINTER,
                        arguments[i]);
            }
            for (int i = 0; rest != null && i < rest.length; i++) {
                put(
                        request,
                        rest[i] instanceof Double
                                ? Scalar.DOUBLE
                                : rest[i] instanceof Long ? Scalar.INT64 : Scalar.INT32,
                        rest[i]);
            }
            ByteBuffer reply = process.exchange(connection);
            if (signature.errno()) {
                ((int[]) arguments[arguments.length - 1])[0] = reply.getInt(Wire.ERRNO_OFFSET);
            }
            return result == null ? null : ((Scalar) result).get(reply, Wire.VALUE_OFFSET);
        } finally {
            process.release(connection);
        }
    }

    private static void put(ByteBuffer request, Scalar scalar, Object value) {
        Wire.putLayout(request, scalar);
        Wire.putValue(request, scalar, value);
    }

    private @Nullable Object callWithStructs(long function, Signature signature, Object[] arguments) {
        Layout result = signature.result();
        int size = Wire.sizeOfLayout(result)
                + Wire.sizeOfValue(result)
                + Integer.BYTES
                + signature.parameters().stream()
                        .mapToInt(each -> Wire.sizeOfLayout(each) + Wire.sizeOfValue(each))
                        .sum();
        long address = memory.allocateOrThrow(size);
        try {
            ByteBuffer block = memory.view(address, size);
            Wire.putLayout(block, result);
            Wire.putLayouts(block, signature.parameters());
            for (int i = 0; i < arguments.length; i++) {
                Wire.putValue(block, signature.parameters().get(i), arguments[i]);
            }
            ask(Wire.STRUCTS, function, address, size);
            return result == null ? null : Wire.getValue(block.clear(), result);
        } finally {
            memory.free(address);
        }
    }

    private long ask(byte kind, long first, long second, int size) {
        Connection connection = process.claim();
        try {
            connection.newRequest(kind, first).putLong(second).putInt(size);
            return process.exchange(connection).getLong(Wire.VALUE_OFFSET);
        } finally {
            process.release(connection);
        }
    }

    /** A copy may fetch the result of a call that has run, so it never counts as undelivered. */
    private long copyWithLibc(String name, long... arguments) {
        try {
            return callLibc(name, arguments);
        } catch (Undelivered e) {
            throw process.cutShort();
        }
    }

    long callLibc(String name, long... arguments) {
        Long function = libc.get(name);
        if (function == null) {
            function = loader().symbol(0, name);
            libc.put(name, function);
        }
        Signature signature =
                new Signature(Scalar.INT64, Collections.nCopies(arguments.length, Scalar.INT64), false, false);
        return (Long) Objects.requireNonNull(
                call(function, signature, Arrays.stream(arguments).boxed().toArray()));
    }

    /** Returns a signal of faults whose handler is no longer the JVM's. */
    OptionalInt takenSignal() {
        long action = memory.allocateOrThrow(Libc.SIGACTION_BYTES);
        try {
            // The C library's own, past libjsig: this asks who the kernel would call.
            libc.put("sigaction", loader().symbol(loader().open("libc.so.6"), "sigaction"));
            Mappings jvm = Mappings.ofProcess(process.id())
                    .where(region -> region.fileName().equals("libjvm.so"));
            return ChildExit.faultSignals()
                    .filter(signal -> {
                        callLibc("sigaction", signal, 0, action);
                        return jvm.at(memory.view(action, Long.BYTES).getLong()).isEmpty();
                    })
                    .findFirst();
        } catch (Libc.LoaderError notGlibc) {
            return OptionalInt.empty();
        } finally {
            memory.free(action);
        }
    }

    /** Returns the host's dynamic loader. */
    OpenLibrary.Space loader() {
        return new OpenLibrary.Space() {
            @Override
            public long open(String stub) throws Libc.LoaderError {
                long error = memory.allocateOrThrow(Libc.MAX_ERROR_BYTES);
                try {
                    long handle = withText(stub, path -> ask(Wire.OPEN, path, error, Libc.MAX_ERROR_BYTES));
                    if (handle == 0) {
                        throw new Libc.LoaderError(StandardCharsets.UTF_8
                                .decode(memory.view(error, Libc.MAX_ERROR_BYTES))
                                .toString()
                                .replace("\0", ""));
                    }
                    return handle;
                } finally {
                    memory.free(error);
                }
            }

            @Override
            public long symbol(long handle, String name) {
                return name.indexOf('\0') >= 0 ? 0 : withText(name, text -> ask(Wire.SYMBOL, handle, text, 0));
            }

            @Override
            public void call(long function) {
                RemoteLinker.this.call(function, new Signature(null, List.of(), false, false), new Object[0]);
            }

            @Override
            public Mappings mappings(Staged opened) {
                return Mappings.ofProcess(process.id());
            }
        };
    }

    private long withText(String text, LongUnaryOperator use) {
        byte[] bytes = Libc.terminated(text);
        long address = memory.allocateOrThrow(bytes.length);
        try {
            memory.view(address, bytes.length).put(bytes);
            return use.applyAsLong(address);
        } finally {
            memory.free(address);
        }
    }
}
