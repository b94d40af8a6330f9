package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.berth.api.BackendProvider;
import io.berth.api.BindException;
import io.berth.api.bind.ByReference;
import io.berth.api.bind.CLong;
import io.berth.api.bind.Critical;
import io.berth.api.bind.Errno;
import io.berth.api.bind.Length;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.Slot;
import io.berth.api.bind.Stateful;
import io.berth.api.bind.Symbol;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What cannot work fails at {@code bind}, and says where. */
@SuppressWarnings("ArrayRecordComponent") // That is how a struct has an array.
class BindErrorsTest {
    interface Missing {
        int answer();

        void first();

        @Symbol("second_symbol")
        void second();
    }

    interface Boxed {
        int answer(Integer x);
    }

    interface Wide {
        int answer(int a, char b);
    }

    interface ArrayResult {
        int[] answer();
    }

    interface Nested {
        int answer(double[][] rows);
    }

    interface Listed {
        int answer(List<String> items);
    }

    interface NarrowLong {
        int answer(@CLong int x);
    }

    interface Unplaced {
        @Slot(0)
        int answer();
    }

    interface WithBody {
        @Symbol("answer")
        default int other() {
            return 0;
        }
    }

    interface OnlyVariadic {
        int answer(Object... values);
    }

    interface CriticalCallback {
        @Critical
        int answer(Runnable callback);
    }

    interface BadErrno {
        int answer(@Errno long[] errno);
    }

    interface TextCallback {
        int answer(Supplier<String> text);
    }

    record Point(int x, int y) {}

    record Unsized(int count, double[] values) {}

    record Outer(Point origin, Unsized inner) {}

    record Chain(int value, Chain next) {}

    record Huge(@Length(Integer.MAX_VALUE) double[] values) {}

    record Page(@Length(1 << 20) byte[] bytes) {}

    record Empty() {}

    record Holder(Pointer handle) {}

    interface TakesOuter {
        int answer(@ByReference Outer outer);
    }

    interface TakesChain {
        int answer(Chain chain);
    }

    interface TakesHuge {
        int answer(@ByReference Huge huge);
    }

    interface TakesPage {
        int answer(Page page);
    }

    interface TakesEmpty {
        int answer(Empty empty);
    }

    interface StructAndErrno {
        int answer(Point point, @Errno int[] errno);
    }

    interface Handles {
        int answer(Pointer handle);
    }

    interface HiddenHandles {
        int answer(Holder[] holders);
    }

    interface Listens {
        int answer(@Retained IntConsumer listener);
    }

    @Stateful
    interface Descriptors {
        int answer();
    }

    interface MoreDescriptors extends Descriptors {}

    private static Rig rig;
    private static BackendProvider provider;

    @BeforeAll
    static void start() {
        rig = new Rig();
        provider = rig.installAnswer("demo", 1);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        rig.close();
    }

    static Stream<Arguments> unbindable() {
        return Stream.of(
                arguments(String.class, "must be an interface"),
                arguments(
                        Missing.class,
                        "lacks symbol first (for Missing.first), symbol second_symbol (for Missing.second)"),
                arguments(Boxed.class, "Boxed.answer, parameter 1: java.lang.Integer has no C type"),
                arguments(Wide.class, "Wide.answer, parameter 2: char has no C type here; C's char is byte"),
                arguments(
                        ArrayResult.class,
                        "ArrayResult.answer, result: int[] has no C type here; C gives it no length"),
                arguments(Nested.class, "Nested.answer, parameter 1: double[] has no C type"),
                arguments(Listed.class, "Listed.answer, parameter 1: java.util.List has no C type"),
                arguments(NarrowLong.class, "@CLong and @SizeT are for long"),
                arguments(Unplaced.class, "Unplaced.answer: it has a @Slot"),
                arguments(WithBody.class, "WithBody.other: it has a body"),
                arguments(OnlyVariadic.class, "needs a fixed parameter"),
                arguments(CriticalCallback.class, "a @Critical function must not call Java"),
                arguments(BadErrno.class, "@Errno is for one int[]"),
                arguments(TextCallback.class, "the callback's result: java.lang.Object has no C type"),
                arguments(
                        TakesOuter.class,
                        "field Outer.inner, field Unsized.values: an array in a struct needs @Length"),
                arguments(TakesChain.class, "field Chain.next: Chain would contain itself"),
                arguments(TakesHuge.class, "field Huge.values: it takes the struct past the limit"),
                arguments(TakesPage.class, "did you mean @ByReference?"),
                arguments(TakesEmpty.class, "Empty has no fields"),
                arguments(StructAndErrno.class, "struct by value cannot be variadic or have @Errno"),
                arguments(Handles.class, "binds on a lease only, because Handles.answer passes a Pointer"),
                arguments(HiddenHandles.class, "binds on a lease only, because HiddenHandles.answer passes a Pointer"),
                arguments(Listens.class, "binds on a lease only, because Listens.answer keeps a callback"),
                arguments(MoreDescriptors.class, "binds on a lease only, because it is @Stateful"));
    }

    @ParameterizedTest
    @MethodSource("unbindable")
    void failsAtBindNamingThePlace(Class<?> type, String message) {
        assertThatThrownBy(() -> provider.bind(type))
                .isInstanceOf(BindException.class)
                .hasMessageContaining(message);
    }
}
