package io.berth.impl.marshal;

import io.berth.api.BindException;
import io.berth.api.bind.Stateful;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An interface that has been read as a C API. */
public final class Contract {
    private final Class<?> type;
    private final List<BoundMethod> methods;
    private final @Nullable String whyLeaseOnly;
    private final Constructor<?> bindingConstructor;

    Contract(Class<?> type, boolean table) {
        if (!type.isInterface() || type.isAnnotation() || type.isSealed()) {
            throw new BindException(type.getTypeName() + " cannot be bound: it must be an interface, and not sealed");
        }
        this.type = type;
        for (Method method : type.getMethods()) {
            BoundMethod.checkNotMisplaced(method);
        }
        List<Method> declared = abstractMethods(type);
        methods = declared.stream()
                .map(method -> new BoundMethod(type, method, table))
                .toList();
        whyLeaseOnly = isStateful(type)
                ? "it is @Stateful"
                : methods.stream()
                        .flatMap(method -> method.whyLeaseOnly().stream())
                        .findFirst()
                        .orElse(null);
        bindingConstructor = BindingClass.constructorFor(type, declared);
    }

    /** Returns each method once, in an order that is the same in every run. */
    static List<Method> abstractMethods(Class<?> type) {
        Map<String, Method> byDescriptor = new TreeMap<>();
        Arrays.stream(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()) && !isOfObject(method))
                .sorted(Comparator.comparing(
                        method -> method.getDeclaringClass().getName()))
                .forEach(method -> byDescriptor.putIfAbsent(
                        method.getName() + typeOf(method).descriptorString(), method));
        return List.copyOf(byDescriptor.values());
    }

    static MethodType typeOf(Method method) {
        return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    }

    private static boolean isOfObject(Method method) {
        return Arrays.stream(Object.class.getMethods())
                .anyMatch(own ->
                        own.getName().equals(method.getName()) && typeOf(own).equals(typeOf(method)));
    }

    private static boolean isStateful(Class<?> type) {
        return type.isAnnotationPresent(Stateful.class)
                || Arrays.stream(type.getInterfaces()).anyMatch(Contract::isStateful);
    }

    public Class<?> type() {
        return type;
    }

    public List<BoundMethod> methods() {
        return methods;
    }

    /** Throws unless the interface's calls may go to one generation after another. */
    public void requireStateless() {
        if (whyLeaseOnly != null) {
            throw new BindException(type.getSimpleName() + " binds on a lease only, because " + whyLeaseOnly
                    + ", and native state belongs to one generation: use provider.acquire().bind(...)");
        }
    }

    /** Returns an implementation that gets a pass, already entered, from the door for each call. */
    public Object newBinding(Supplier<Pass> door) {
        try {
            return bindingConstructor.newInstance(door);
        } catch (ReflectiveOperationException e) {
            throw new BindException(type.getTypeName() + " cannot be implemented: " + e, e);
        }
    }
}
