package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.Lease;
import io.berth.api.OpException;
import io.berth.api.StalePointerException;
import io.berth.api.adapter.Operand;
import io.berth.api.op.DataType;
import io.berth.api.op.Device;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import io.berth.fixtures.Traffic;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for ops, wherever the backend runs. */
@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"none", "process"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OpContractTest {
    @Parameter
    String isolation;

    private Rig rig;
    private BackendProvider toy;
    private BackendProvider gpu;
    private Tensors tensors;

    @BeforeParameterizedClassInvocation
    void start() {
        rig = new Rig();
        rig.sh("touch plugged");
        Stream.of("toy", "gpu").forEach(name -> rig.declare(name, Map.of("isolation", isolation)));
        Toy.build(rig, "gpu", Toy.deviceFile(rig, "plugged"), "-DSCORE=120");
        toy = Toy.install(rig, "toy");
        gpu = rig.provider("gpu");
        tensors = toy.tensors();
    }

    @AfterParameterizedClassInvocation
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void serviceSaysWhatTheBackendIsAndHas() {
        assertThat(rig.properties.get("gpu"))
                .containsEntry("service.ranking", 120)
                .containsEntry("berth.abi", "berth")
                .containsEntry("berth.version", "3.1")
                .containsEntry("berth.devices", new String[] {"cuda:0"})
                .containsEntry("berth.ops", new String[] {"add", "answer", "axis", "echo", "last"});
        assertThat(gpu.catalogue().devices()).containsExactly(new Device("cuda", 0, "Toy 3000", 1 << 20));
        assertThat(toy.op("add").spec().signature()).isEqualTo("(tensor,tensor)->(tensor) scale:float");
        assertThat(rig.generation("toy", rig.settled("toy").generation).process > 0)
                .isEqualTo(isolation.equals("process"));
    }

    @Test
    void opRunsOnEachTypeThatItAllowsOnHostAndDevice() {
        for (BackendProvider backend : List.of(toy, gpu)) {
            Op add = backend.op("add");
            Tensor floats = tensors.of(new float[] {1, 2, 3, 4}, 2, 2);
            Tensor doubles = tensors.of(new double[] {1, 2});
            assertThat(add.call(floats, floats).toFloats()).containsExactly(2, 4, 6, 8);
            assertThat(add.with("scale", 10).call(doubles, doubles).toDoubles()).containsExactly(11, 22);
            assertThat(add.call(floats, floats).shape()).containsExactly(2, 2);
            assertThat(add.call(floats, floats).isHost()).isTrue();
            Tensor empty = tensors.allocate(DataType.FLOAT32, 3, 0);
            assertThat(add.call(empty, empty).shape()).containsExactly(3, 0);
        }
        assertThat(gpu.bind(Toy.Blocks.class).blocks()).isZero();
    }

    @Test
    void attributesOfEveryKindArriveAndShapeTheOutput() {
        assertThat(toy.op("echo")
                        .with("list", new int[] {7, -8})
                        .with("text", "é")
                        .call()
                        .toLongs())
                .containsExactly(7, -8, 0xc3, 0xa9);
        assertThat(gpu.op("echo").with("list", List.of()).call().toLongs()).containsExactly('a');
        Tensor reduced = toy.op("axis").with("axis", -2).call(tensors.allocate(DataType.FLOAT32, 1, 5, 2));
        assertThat(reduced.shape()).containsExactly(1, 2);
        assertThat(reduced.toFloats()).containsExactly(1, 1);
    }

    @Test
    void badInputNamesTheOpAndTheArgument() {
        Op add = toy.op("add");
        Tensor two = tensors.of(new float[2]);
        Tensor closed = tensors.of(new float[2]);
        closed.close();
        refused(() -> toy.op("ad"), "ad: generation \\d+ of toy has no such op; did you mean add\\?");
        refused(() -> add.call(two), "add: takes 2 inputs \\(a, b\\), and was given 1");
        refused(() -> add.call(two, closed), "add: input b is a tensor that has been closed");
        refused(() -> add.call(null, two), "add: input a is null");
        refused(
                () -> add.call(tensors.of(new int[2]), two),
                "add: the type of input a is int32, and must be one of float32, float64");
        refused(
                () -> add.call(two, tensors.of(new double[2])),
                "add: the type of input b is float64, and must be float32 .*");
        refused(
                () -> add.call(two, tensors.of(new float[3])),
                "add: input b has the shape \\[3], and must agree with input a.*");
        refused(() -> add.with("scal", 1), "add: has no attribute 'scal'; it has scale, T");
        refused(() -> add.with("scale", "big"), "add: attribute scale is 'big', and must be a number");
        refused(
                () -> add.callInto(tensors.of(new float[3]), two, two),
                "add: the output is float32\\[3], and the result is float32\\[2]");
        refused(() -> add.callInto(two, two, two), "add: the output is also an input");
        refused(() -> toy.op("echo").call(), "echo: attribute list must be given");
        refused(
                () -> toy.op("echo").with("list", List.of(1.5)),
                "echo: attribute list is 1.5, and must be a whole number.*");
        refused(() -> toy.op("axis").with("axis", 1).call(two), "axis: attribute axis is 1, and must be from -1 to 0");
        refused(
                () -> toy.op("axis").call(tensors.allocate(DataType.FLOAT32, new long[33])),
                "axis: input a has 33 dimensions.*");
        refused(
                () -> toy.op("last").call(tensors.allocate(DataType.UINT8, 1)),
                "last: has 2 outputs, not one: use invoke");
        refused(
                () -> toy.op("add", "(tensor)->(tensor)"),
                "add: in .*, its op add is \\(tensor,tensor\\)->\\(tensor\\), not .*");
    }

    private static void refused(ThrowingCallable call, String pattern) {
        assertThatThrownBy(call).isInstanceOf(OpException.class).hasMessageMatching(pattern);
    }

    @Test
    void failureOfTheBackendHasItsStatusAndMessageAndLeaksNothing() {
        Tensor two = tensors.of(new float[2]);
        assertThatThrownBy(() -> gpu.op("add").with("scale", -2).call(two, two))
                .isInstanceOfSatisfying(
                        OpException.class, e -> assertThat(e.code()).isEqualTo("UNSUPPORTED"))
                .hasMessage("add: a scale of -2 is negative");
        assertThat(gpu.bind(Toy.Blocks.class).blocks()).isZero();
        refused(
                () -> toy.op("echo")
                        .with("list", List.of(1))
                        .with("overrun", true)
                        .call(),
                "echo: wrote past the end of output echoed");
    }

    @Test
    void deviceTensorsStayThereBetweenOpsAndHoldTheirGeneration() throws InterruptedException {
        Op add = gpu.op("add");
        Tensor host = tensors.of(new float[] {1, 2});
        Tensor resident = gpu.toDevice(host, gpu.catalogue().devices().get(0));
        Tensor sum = add.call(resident, host);
        Tensor again = gpu.toDevice(host, sum.device().orElseThrow());
        add.callInto(again, sum, sum);
        assertThat(sum).hasToString("float32[2] on cuda:0");
        assertThat(again.toFloats()).containsExactly(4, 8);
        assertThatThrownBy(() -> toy.op("add").call(host, sum)).isInstanceOf(StalePointerException.class);
        long old = rig.settled("gpu").generation;

        rig.runtime.renew("gpu");

        assertThatThrownBy(() -> add.call(host, sum))
                .isInstanceOf(StalePointerException.class)
                .hasMessageStartingWith(
                        "add: input b is float32[2] on cuda:0 of generation " + old + " of gpu, and this call goes to");
        assertThat(add.call(host, sum.toHost()).toFloats()).containsExactly(3, 6);
        assertThat(rig.generation("gpu", old).leases).containsExactly(Map.entry("bundle test", 3));
        List.of(resident, sum, again).forEach(Tensor::close);
        rig.retired("gpu", old);
    }

    @Test
    void tensorPastTwoGibibytesIsAlignedAndIsNotCopied() {
        long size = (1L << 31) + 5;
        try (Tensor large = tensors.allocate(DataType.UINT8, size)) {
            large.write(size - 1, new byte[] {42});
            List<List<Tensor>> outputs = toy.op("last").invoke(List.of(List.of(large)));
            assertThat(outputs.get(0).get(0).toBytes()).containsExactly(42);
            assertThat(outputs.get(1).get(0).toLongs()[0])
                    .isEqualTo(((Operand) large).address())
                    .matches(address -> address % 64 == 0);
        }
    }

    @Test
    void callsFromManyThreadsFollowSwapsWithTheRightAnswers() throws InterruptedException {
        Op add = toy.op("add");
        AtomicInteger sizes = new AtomicInteger();
        try (Traffic traffic = Traffic.start(4, () -> {
            float[] values = new float[1 + sizes.incrementAndGet() % 3];
            Arrays.fill(values, (float) Thread.currentThread().getId());
            try (Tensor input = tensors.of(values);
                    Tensor sum = add.call(input, input)) {
                assertThat(sum.toFloats()).hasSize(values.length).containsOnly(2 * values[0]);
            }
        })) {
            rig.runtime.renew("toy");
            rig.runtime.renew("toy");
        }
    }

    @Test
    void opOfALeaseStaysOnItsGenerationAndEndsWithIt() throws InterruptedException {
        Op answer;
        try (Lease lease = toy.acquire()) {
            answer = lease.op("answer");
            rig.runtime.renew("toy");
            assertThat(Toy.answer(answer)).isEqualTo(1);
        }
        assertThatThrownBy(answer::call)
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("has closed");
    }
}
