package io.berth.impl.call.link;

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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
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
                call = signature.variadic() ? variadic(address, signature) : withArrays(address, signature.carriers());
            }
            return signature.errno() ? withErrno(call) : call;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot link " + signature, e);
        }
    }

    /** JNA is given only addresses, because it would copy an array back whole. */
    private MethodHandle withArrays(long address, MethodType type) throws ReflectiveOperationException {
        MethodHandle call = direct(
                address,
                methodType(
                        type.returnType(),
                        type.parameterList().stream()
                                .<Class<?>>map(each -> each.isArray() ? long.class : each)
                                .toList()));
        for (int i = 0; i < type.parameterCount(); i++) {
            if (type.parameterType(i).isArray()) {
                call = CopyingCall.of(memory, call, i, type.parameterType(i));
            }
        }
        return call;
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
                .bind(call, "invoke", methodType(Object.class, Object[].class))
                .asCollector(Object[].class, signature.parameters().size())
                .asType(signature.carriers());
    }

    private static MethodHandle variadic(long address, Signature signature) {
        int fixed = signature.parameters().size();
        Function function = Function.getFunction(new Pointer(address), fixed << FIXED_ARGUMENTS_SHIFT);
        MethodType type = signature.carriers();
        MethodHandle call =
                own("callVariadic", Object.class, Function.class, Class.class, Object[].class, Object[].class);
        return MethodHandles.insertArguments(call, 0, function, type.returnType())
                .asCollector(0, Object[].class, fixed)
                .asType(type.appendParameterTypes(Object[].class));
    }

    private static MethodHandle withErrno(MethodHandle call) {
        MethodType type = call.type();
        int count = type.parameterCount();
        MethodHandle spread = call.asType(type.generic()).asSpreader(Object[].class, count);
        return own("callWithErrno", Object.class, MethodHandle.class, Object[].class, int[].class)
                .bindTo(spread)
                .asCollector(0, Object[].class, count)
                .asType(type.appendParameterTypes(int[].class));
    }

    private static MethodHandle own(String name, Class<?> result, Class<?>... parameters) {
        return Handles.ownStatic(MethodHandles.lookup(), name, result, parameters);
    }

    static @Nullable Object callVariadic(Function function, Class<?> result, Object[] fixed, Object[] rest) {
        Object[] all = Arrays.copyOf(fixed, fixed.length + rest.length);
        System.arraycopy(rest, 0, all, fixed.length, rest.length);
        return function.invoke(result, all);
    }

    static @Nullable Object callWithErrno(MethodHandle call, Object[] arguments, int[] errno) throws Throwable {
        Native.setLastError(0);
        Object result = (Object) call.invokeExact(arguments);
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
