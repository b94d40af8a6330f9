package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.SymbolProvider;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Downcalls by direct mapping: each function is one generated native method, whose name spells its address.
 *
 * <p>Direct mapping has no variadic calls, and passes structs only as subclasses of JNA's own, so those two go to libffi
 * by other ways.
 */
final class JnaDowncalls implements Linker.Downcalls {

    /** Where JNA's call flags keep the number of fixed arguments. */
    private static final int FIXED_ARGUMENTS_SHIFT = 7;

    private static final AtomicLong SERIAL = new AtomicLong();

    private final Memory memory;
    private final StubLoader loader = new StubLoader();
    private final List<Class<?>> stubs = new ArrayList<>();
    private final List<StructCall> structCalls = new ArrayList<>();
    private final NativeLibrary addresses;

    JnaDowncalls(Memory memory) {
        this.memory = memory;
        SymbolProvider fromName = (handle, name, parent) -> Long.parseUnsignedLong(name.substring(1), 16);
        // JNA shares libraries whose options print alike, and this one must close alone.
        addresses = NativeLibrary.getProcess(
                Map.of(Library.OPTION_SYMBOL_PROVIDER, fromName, "io.berth.serial", SERIAL.incrementAndGet()));
    }

    @Override
    public MethodHandle link(long address, Signature signature) {
        try {
            MethodHandle call;
            if (signature.passesStructs()) {
                call = withStructs(address, signature);
            } else {
                call = signature.isVariadic()
                        ? variadic(address, signature)
                        : Words.inPlaceOfNumbers(direct(address, signature.carriers()));
            }
            return signature.errno() ? withErrno(call) : call;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot link " + signature, e);
        }
    }

    private MethodHandle direct(long address, MethodType type) throws ReflectiveOperationException {
        String method = "f" + Long.toHexString(address);
        ClassWriter writer = new ClassWriter(0);
        String name = "io/berth/generated/Native" + stubs.size();
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, "java/lang/Object", null);
        int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE;
        writer.visitMethod(access, method, type.toMethodDescriptorString(), null, null);
        Class<?> stub = loader.define(writer.toByteArray());
        stubs.add(stub);
        Native.register(stub, addresses);
        JnaTables.forgetOptions(stub);
        return MethodHandles.publicLookup().findStatic(stub, method, type);
    }

    private MethodHandle withStructs(long address, Signature signature) throws ReflectiveOperationException {
        StructCall call = new StructCall(address, signature, memory);
        structCalls.add(call);
        return MethodHandles.lookup()
                .bind(call, "invoke", methodType(long.class, long[].class))
                .asCollector(long[].class, signature.handleType().parameterCount());
    }

    private MethodHandle variadic(long address, Signature signature) {
        Function function =
                Function.getFunction(new Pointer(address), signature.firstVariadic() << FIXED_ARGUMENTS_SHIFT);
        MethodHandle call =
                own("callVariadic", long.class, Function.class, Signature.class, Memory.class, long[].class);
        return insertArguments(call, 0, function, signature, memory)
                .asCollector(long[].class, signature.parameters().size() + (signature.takesList() ? 1 : 0));
    }

    private static MethodHandle withErrno(MethodHandle call) {
        int count = call.type().parameterCount();
        return own("callWithErrno", long.class, MethodHandle.class, long[].class, int[].class)
                .bindTo(call.asSpreader(long[].class, count))
                .asCollector(0, long[].class, count);
    }

    private static MethodHandle own(String name, Class<?> result, Class<?>... parameters) {
        return Handles.ownStatic(MethodHandles.lookup(), name, result, parameters);
    }

    static long callVariadic(Function function, Signature signature, Memory memory, long[] words) {
        List<Object> values = new ArrayList<>();
        for (Layout parameter : signature.parameters()) {
            values.add(((Scalar) parameter).box(words[values.size()]));
        }
        if (signature.takesList()) {
            long list = words[words.length - 1];
            for (int i = 0; i < VariadicList.count(memory, list); i++) {
                Scalar type = VariadicList.isDouble(memory, list, i) ? Scalar.DOUBLE : Scalar.INT64;
                values.add(type.box(VariadicList.word(memory, list, i)));
            }
        }
        Object result = function.invoke(signature.carriers().returnType(), values.toArray());
        return result == null ? 0 : Scalar.unbox(result);
    }

    static long callWithErrno(MethodHandle call, long[] words, int[] errno) throws Throwable {
        Native.setLastError(0);
        long result = (long) call.invokeExact(words);
        // JNA saved it for this thread before the JVM could change it.
        errno[0] = Native.getLastError();
        return result;
    }

    @Override
    public void close() {
        stubs.forEach(Native::unregister);
        structCalls.forEach(StructCall::free);
        addresses.close();
    }

    private static final class StubLoader extends ClassLoader {
        StubLoader() {
            super("berth-stubs", null);
        }

        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }
}
