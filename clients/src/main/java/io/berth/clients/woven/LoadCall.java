package io.berth.clients.woven;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of the JDK or of JNA that loads a library.
 *
 * @param caller has the caller's full access, since the JDK gives a library to the class loader of whoever calls it
 */
public record LoadCall(
        MethodHandles.Lookup caller, Class<?> owner, String name, MethodType type, List<@Nullable Object> arguments) {
    public boolean isJni() {
        return owner == System.class || owner == Runtime.class;
    }

    /** Returns the argument of a type. None of these calls has two of one. */
    public <T> Optional<T> argument(Class<T> wanted) {
        return arguments.stream()
                .filter(Objects::nonNull)
                .filter(wanted::isInstance)
                .map(wanted::cast)
                .findFirst();
    }

    /** Makes the call as it was written. */
    public @Nullable Object proceed() throws Throwable {
        if (owner == Runtime.class) {
            return caller.findVirtual(owner, name, type).invokeWithArguments(arguments);
        }
        if (name.equals("register") && type.parameterCount() == 1) {
            // JNA would look for the class on the stack, and find this one.
            return caller.findStatic(owner, name, type.insertParameterTypes(0, Class.class))
                    .invokeWithArguments(classToRegister(), arguments.get(0));
        }
        return caller.findStatic(owner, name, type).invokeWithArguments(arguments);
    }

    /** Returns the class that {@code Native.register} means: the given one, or the nearest around the caller that has native methods. */
    public Class<?> classToRegister() {
        Class<?> given = argument(Class.class).orElse(null);
        if (given != null) {
            return given;
        }
        for (Class<?> each = caller.lookupClass(); each != null; each = each.getEnclosingClass()) {
            if (Stream.of(each.getDeclaredMethods()).anyMatch(method -> Modifier.isNative(method.getModifiers()))) {
                return each;
            }
        }
        throw new IllegalArgumentException(caller.lookupClass() + " calls Native.register, and has no native methods");
    }
}
