package io.berth.impl.call.bind;

import io.berth.api.BindException;
import io.berth.api.bind.Pointer;
import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Scalar;
import io.berth.impl.call.link.VariadicList;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The arguments in C's {@code ...} that come as an {@code Object[]}, so that only their values tell their types. */
final class Variadics implements ParameterType {
    private record Known(Class<?> valueClass, ParameterType type) {}

    private final Site site;

    /** What each position had last. Threads that race here only decide a type twice. */
    private final @Nullable Known[] known = new Known[VariadicList.MAX_VALUES];

    Variadics(Site site) {
        this.site = site;
    }

    Site site() {
        return site;
    }

    @Override
    public Layout layout() {
        return Scalar.POINTER;
    }

    /** Returns the address of a {@link VariadicList}. */
    @Override
    public long lower(Frame frame, @Nullable Object array) {
        // That is how Java passes a lone null.
        @Nullable Object[] values = array == null ? new Object[1] : (Object[]) array;
        if (values.length > VariadicList.MAX_VALUES) {
            throw site.unrepresentable("has " + values.length + " values, and the limit is " + VariadicList.MAX_VALUES);
        }
        long list = frame.allocateUninitialised(VariadicList.bytesFor(values.length));
        VariadicList.setCount(frame.memory(), list, values.length);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof Double || value instanceof Float) {
                VariadicList.set(
                        frame.memory(), list, i, Double.doubleToRawLongBits(((Number) value).doubleValue()), true);
            } else {
                VariadicList.set(
                        frame.memory(),
                        list,
                        i,
                        value == null ? 0 : typeAt(i, value).lower(frame, value),
                        false);
            }
        }
        return list;
    }

    private ParameterType typeAt(int position, Object value) {
        Known last = known[position];
        if (last != null && last.valueClass() == value.getClass()) {
            return last.type();
        }
        ParameterType type = typeOf(value, new Site(site.name() + ", value " + (position + 1), null));
        // Any other class may be a third bundle's, whose loader this must not keep.
        if (value.getClass().getClassLoader() == null || value instanceof GuardedPointer) {
            known[position] = new Known(value.getClass(), type);
        }
        return type;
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
}
