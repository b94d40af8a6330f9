package io.berth.impl.call.link;

import com.sun.jna.CallbackProxy;
import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.lang.invoke.MethodType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Links through JNA, which sees only primitives and buffers, and so never holds a user's class. */
public final class JnaLinker implements Linker {
    private final Memory memory = new JnaMemory();

    @Override
    public Downcalls openDowncalls() {
        return new JnaDowncalls(memory);
    }

    @Override
    public Upcall upcall(Signature signature, Function<Object[], @Nullable Object> target) {
        Closure closure = new Closure(signature.carriers(), target);
        closure.address = Pointer.nativeValue(CallbackReference.getFunctionPointer(closure));
        closure.nativeSide = JnaTables.takeCallback(closure);
        JnaTables.forgetOptions(Closure.class);
        return closure;
    }

    @Override
    public Memory memory() {
        return memory;
    }

    static void clearErrno() {
        Native.setLastError(0);
    }

    /** JNA frees the native closure when this is collected. */
    private static final class Closure implements CallbackProxy, Upcall {
        private final MethodType type;
        private final Function<Object[], @Nullable Object> target;
        private long address;

        @SuppressWarnings("UnusedVariable") // It is only kept reachable.
        private @Nullable Object nativeSide;

        Closure(MethodType type, Function<Object[], @Nullable Object> target) {
            this.type = type;
            this.target = target;
        }

        @Override
        public @Nullable Object callback(Object[] arguments) {
            return target.apply(arguments);
        }

        @Override
        public Class<?>[] getParameterTypes() {
            return type.parameterArray();
        }

        @Override
        public Class<?> getReturnType() {
            return type.returnType();
        }

        @Override
        public long address() {
            return address;
        }
    }
}
