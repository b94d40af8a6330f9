package io.berth.impl.call.bind;

import io.berth.api.BindException;
import io.berth.api.bind.Pointer;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The arguments in C's {@code ...}, whose types only their values tell. */
final class Variadics {
    /** Each takes a slot of the native stack. */
    private static final int MAX_ARGUMENTS = 127;

    private Variadics() {}

    static Object[] lower(@Nullable Object list, Site site, Frame frame) {
        // That is how Java passes a lone null.
        @Nullable Object[] values = list == null ? new Object[1] : (Object[]) list;
        if (values.length > MAX_ARGUMENTS) {
            throw site.unrepresentable("has " + values.length + " values, and the limit is " + MAX_ARGUMENTS);
        }
        Object[] carriers = new Object[values.length];
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            Site element = new Site(site.name() + ", value " + (i + 1), null);
            carriers[i] = value == null
                    ? (Object) 0L
                    : promoted(typeOf(value, element).lower(value, frame));
        }
        return carriers;
    }

    private static ParameterType typeOf(Object value, Site site) {
        if (value instanceof Record || value instanceof Character) {
            throw site.unrepresentable("is a " + value.getClass().getSimpleName() + ", which cannot be variadic");
        }
        try {
            return Types.parameter(value instanceof Buffer ? Buffer.class : staticType(value), site);
        } catch (BindException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Returns the type that a parameter for this value would have. */
    static Class<?> staticType(Object value) {
        if (value instanceof Pointer) {
            return Pointer.class;
        }
        return value instanceof Enum<?> constant
                ? constant.getDeclaringClass()
                : MethodType.methodType(value.getClass()).unwrap().returnType();
    }

    private static Object promoted(Object carrier) {
        if (carrier instanceof Byte || carrier instanceof Short) {
            return ((Number) carrier).intValue();
        }
        return carrier instanceof Float single ? (Object) single.doubleValue() : carrier;
    }
}
