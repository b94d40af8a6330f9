package io.berth.impl.call.bind;

import io.berth.api.MissingSymbolException;
import io.berth.impl.call.link.Linker;
import io.berth.impl.support.Text;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A contract linked to one generation: for each method, a handle that takes a {@link CallGuard}, the lane that it gave, and the arguments. */
public final class Linkage implements AutoCloseable {

    private final List<Supplier<MethodHandle>> handles;
    private final long[] addresses;
    private final Runnable release;

    private Linkage(List<Supplier<MethodHandle>> handles, long[] addresses, Runnable release) {
        this.handles = handles;
        this.addresses = addresses;
        this.release = release;
    }

    /** Links to native functions, given in the order of the contract's methods, with zero for an absent one. */
    public static Linkage toAddresses(Contract contract, long[] addresses, GenerationContext context) {
        List<BoundMethod> methods = contract.methods();
        Predicate<Integer> present = index -> addresses[index] != 0;
        requirePresent(methods, present, context);

        Linker.Downcalls downcalls = context.linker().openDowncalls();
        try {
            Function<Integer, Supplier<MethodHandle>> link = index -> contract.sharedHandle(index, context.linker())
                    .orElseGet(() ->
                            ready(Invokers.at(methods.get(index), addresses[index], context.linker(), downcalls)));
            return new Linkage(handles(methods, present, link, context), addresses, downcalls::close);
        } catch (RuntimeException | Error e) {
            downcalls.close();
            throw e;
        }
    }

    /** Links to Java code that stands in for a library. */
    public static Linkage toHandles(
            Contract contract,
            Predicate<BoundMethod> has,
            Function<BoundMethod, MethodHandle> handle,
            GenerationContext context) {
        List<BoundMethod> methods = contract.methods();
        Predicate<Integer> present = index -> has.test(methods.get(index));
        requirePresent(methods, present, context);
        return new Linkage(
                handles(methods, present, index -> ready(handle.apply(methods.get(index))), context),
                new long[methods.size()],
                () -> {});
    }

    private static Supplier<MethodHandle> ready(MethodHandle handle) {
        return () -> handle;
    }

    private static List<Supplier<MethodHandle>> handles(
            List<BoundMethod> methods,
            Predicate<Integer> present,
            Function<Integer, Supplier<MethodHandle>> link,
            GenerationContext context) {
        return IntStream.range(0, methods.size())
                .mapToObj(index -> present.test(index)
                        ? link.apply(index)
                        : ready(Invokers.absent(
                                methods.get(index), context + " lacks the optional " + wanted(methods.get(index)))))
                .toList();
    }

    private static void requirePresent(
            List<BoundMethod> methods, Predicate<Integer> present, GenerationContext context) {
        List<String> missing = IntStream.range(0, methods.size())
                .filter(index -> !present.test(index) && !methods.get(index).isOptional())
                .mapToObj(index -> wanted(methods.get(index)))
                .toList();
        if (!missing.isEmpty()) {
            throw new MissingSymbolException(context + " lacks " + Text.joinFew(missing));
        }
    }

    private static String wanted(BoundMethod method) {
        return (method.slot() < 0 ? "symbol " + method.symbol() : "slot " + method.slot()) + " (for " + method + ")";
    }

    /** Returns it with each handle wrapped, given the number of its method. */
    Linkage wrapping(BiFunction<MethodHandle, Integer, MethodHandle> wrap) {
        return new Linkage(
                IntStream.range(0, handles.size())
                        .mapToObj(method -> ready(wrap.apply(handle(method), method)))
                        .toList(),
                addresses,
                release);
    }

    MethodHandle handle(int method) {
        return handles.get(method).get();
    }

    long address(int method) {
        return addresses[method];
    }

    /** No call may be running, and none may follow. */
    @Override
    public void close() {
        release.run();
    }
}
