package io.berth.backend.itest;

import static io.berth.api.op.DataType.FLOAT32;
import static io.berth.api.op.DataType.INT32;
import static io.berth.api.op.DataType.INT64;
import static io.berth.api.op.DataType.STRING;
import static io.berth.backend.itest.Calls.all;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.OpException;
import io.berth.api.op.DataType;
import io.berth.api.op.Op;
import io.berth.api.op.Shape;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import io.berth.fixtures.Traffic;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What TensorFlow's ops do, in any version and in any process. Host tensors are left to the collector. */
abstract class TensorFlowOps {
    abstract BackendProvider tensorflow();

    private Op op(String name) {
        return tensorflow().op(name);
    }

    private Tensors tensors() {
        return tensorflow().tensors();
    }

    private Tensor floats(float... values) {
        return tensors().of(values);
    }

    private Tensor strings(String... values) {
        return tensors().of(values);
    }

    @Test
    void multipliesMatrices() {
        assertThat(Calls.product(tensorflow())).containsExactly(19, 22, 43, 50);
    }

    @Test
    void takesNumbersTruthValuesStringsAndTypesAsAttributes() {
        Tensor matrix = tensors().of(new float[] {1, 2, 3, 4}, 2, 2);
        assertThat(op("MatMul").with("transpose_a", true).call(matrix, matrix).toFloats())
                .containsExactly(10, 14, 14, 20);
        assertThat(op("LeakyRelu").with("alpha", 0.5).call(floats(-4, 4)).toFloats())
                .containsExactly(-2, 4);
        assertThat(op("Pack").with("axis", 1).call(floats(1, 2), floats(3, 4)).toFloats())
                .containsExactly(1, 3, 2, 4);
        assertThat(op("StringJoin")
                        .with("separator", "→")
                        .call(strings("a"), strings("b"))
                        .toStrings())
                .containsExactly("a→b");
        assertThat(op("Cast").with("DstT", INT64).call(floats(2.9f, -2.9f)).toLongs())
                .containsExactly(2, -2);
    }

    @Test
    void int4KeepsItsSign() {
        Tensor narrow = op("Cast").with("DstT", DataType.INT4).call(tensors().of(new int[] {-1, -8, 7}));
        assertThat(narrow.toBytes()).containsExactly(-1, -8, 7);
        assertThat(op("Cast").with("DstT", INT32).call(narrow).toInts()).containsExactly(-1, -8, 7);
    }

    @Test
    void takesShapesAsAttributes() {
        Op ensure = op("EnsureShape");
        for (Shape fitting : List.of(Shape.of(2), Shape.of(-1), Shape.UNKNOWN)) {
            assertThat(ensure.with("shape", fitting).call(floats(1, 2)).toFloats())
                    .containsExactly(1, 2);
        }
        assertThatExceptionOfType(OpException.class)
                .isThrownBy(() -> ensure.with("shape", Shape.of()).call(floats(1, 2)))
                .withMessageContaining("not compatible");
    }

    @Test
    void takesTensorsAsAttributes() {
        Op constant = op("Const");
        assertThat(constant.with("dtype", FLOAT32)
                        .with("value", floats(1.5f, 7))
                        .call()
                        .toFloats())
                .containsExactly(1.5f, 7);
        assertThat(constant.with("dtype", STRING)
                        .with("value", strings("", "x"))
                        .call()
                        .toStrings())
                .containsExactly("", "x");
    }

    @Test
    void takesListsAsAttributes() {
        assertThat(op("Squeeze")
                        .with("squeeze_dims", List.of(0))
                        .call(tensors().allocate(FLOAT32, 1, 2, 1))
                        .shape())
                .containsExactly(2, 1);
        assertThat(op("Bucketize")
                        .with("boundaries", List.of(0, 10.5))
                        .call(floats(-1, 10, 11))
                        .toInts())
                .containsExactly(0, 1, 2);
        Tensor padded = op("RaggedTensorToTensor")
                .with("row_partition_types", List.of("ROW_SPLITS"))
                .call(
                        tensors().scalar(-1L),
                        floats(1, 2, 3),
                        tensors().scalar(0f),
                        tensors().of(new long[] {0, 1, 3}));
        assertThat(padded.toFloats()).containsExactly(1, 0, 2, 3);
    }

    @Test
    void takesFunctionsByDefinitionAndThenByName() {
        List<Tensor> x = List.of(floats(3));
        Op choice = op("Case")
                .with("Tout", List.of(FLOAT32))
                .with("branches", List.of(function("negate", "Neg"), function("square", "Square")));
        assertThat(choice.invoke(List.of(List.of(tensors().scalar(1)), x))
                        .get(0)
                        .get(0)
                        .toFloats())
                .containsExactly(9);

        Op call = op("PartitionedCall").with("Tout", List.of(FLOAT32));
        assertThat(call.with("f", "negate").invoke(List.of(x)).get(0).get(0).toFloats())
                .containsExactly(-3);
        assertThatExceptionOfType(OpException.class)
                .isThrownBy(() -> call.with("f", "unheard_of").invoke(List.of(x)))
                .withMessageContaining("unheard_of");
        assertThatExceptionOfType(OpException.class)
                .isThrownBy(() -> call.with("f", "signature { nme: 'f' }").invoke(List.of(x)))
                .withMessageContainingAll("'f'", "no FunctionDef", "nme");
    }

    @Test
    void takesFunctionsWithAttributes() {
        Op gradient = op("SymbolicGradient")
                .with("Tout", List.of(FLOAT32))
                .with("f", "name: 'Square' attr { key: 'T' value { type: DT_FLOAT } }");
        assertThat(gradient.call(floats(2), floats(1)).toFloats()).containsExactly(4);
    }

    private static String function(String name, String op) {
        return """
                signature { name: '%s' input_arg { name: 'x' type: DT_FLOAT } output_arg { name: 'y' type: DT_FLOAT } }
                node_def { name: 'n' op: '%s' input: 'x' attr { key: 'T' value { type: DT_FLOAT } } }
                ret { key: 'y' value: 'n:y:0' }
                """.formatted(name, op);
    }

    @Test
    void givesListsAndSeveralOutputs() {
        List<Tensor> halves = all(op("Split").with("num_split", 2), tensors().scalar(0), floats(1, 2, 3, 4));
        assertThat(halves).extracting(Tensor::toFloats).containsExactly(new float[] {1, 2}, new float[] {3, 4});
        List<Tensor> top = all(op("TopKV2"), floats(5, 9, 7), tensors().scalar(2));
        assertThat(top.get(0).toFloats()).containsExactly(9, 7);
        assertThat(top.get(1).toInts()).containsExactly(1, 2);
    }

    @Test
    void takesAndGivesListsOfMixedTypes() {
        List<Tensor> defaults = List.of(tensors().of(new int[] {-1}), strings("none"), floats());
        List<Tensor> columns = op("DecodeCSV")
                .invoke(List.of(List.of(strings("1,one,1.5", ",,2.5")), defaults))
                .get(0);
        assertThat(columns.get(0).toInts()).containsExactly(1, -1);
        assertThat(columns.get(1).toStrings()).containsExactly("one", "none");
        assertThat(columns.get(2).toFloats()).containsExactly(1.5f, 2.5f);
    }

    @Test
    void takesEmptyListsAndEmptyTensors() {
        Op format = op("StringFormat").with("template", "nothing");
        assertThat(format.call().toStrings()).containsExactly("nothing");
        assertThat(op("Identity").call(tensors().allocate(FLOAT32, 0, 3)).shape())
                .containsExactly(0, 3);
        assertThat(op("Identity").call(strings()).toStrings()).isEmpty();
    }

    @Test
    void everyTypeOfNumberCrossesUnchanged() {
        Random random = new Random(1);
        for (DataType type : EnumSet.range(DataType.INT8, DataType.UINT4)) {
            byte[] bytes = new byte[6 * type.bytes()];
            random.nextBytes(bytes);
            if (type == DataType.INT4) {
                bytes = new byte[] {-8, -3, -1, 0, 1, 7};
            }
            Tensor same = op("Identity").call(tensors().copyOf(type, bytes, new long[] {2, 3}));
            assertThat(same.type()).isEqualTo(type);
            assertThat(same.toBytes()).as("%s", type).isEqualTo(bytes);
        }
    }

    @Test
    void stringsOfAnyBytesAndLengthsCrossUnchanged() {
        Random random = new Random(2);
        for (int count : new int[] {1, 2, 300}) {
            byte[][] strings = new byte[count][];
            for (int i = 0; i < count; i++) {
                strings[i] = new byte[i == 0 ? 100_000 : i - 1];
                random.nextBytes(strings[i]);
            }
            byte[][] back = new byte[count][];
            op("Identity")
                    .call(tensors().copyOf(STRING, strings, new long[] {count}))
                    .read(0, back);
            assertThat(back).isDeepEqualTo(strings);
        }
    }

    @Test
    void writesIntoAnExistingTensor() {
        Tensor sum = floats(0, 0);
        op("AddV2").callInto(sum, floats(1, 2), floats(10, 20));
        assertThat(sum.toFloats()).containsExactly(11, 22);
    }

    @Test
    void queueKeepsWhatItWasGivenAfterTheInputsAreGone() {
        List<DataType> types = List.of(STRING, INT32);
        String text = "longer than a string that lies in its own header";
        try (Lease lease = tensorflow().acquire()) {
            Tensor queue = lease.op("FIFOQueueV2")
                    .with("component_types", types)
                    .with("shapes", List.of(Shape.of(), Shape.of(2)))
                    .with("shared_name", "kept")
                    .call();
            assertThat(queue.type()).isEqualTo(DataType.RESOURCE);
            try (Tensor word = tensors().scalar(text);
                    Tensor numbers = tensors().of(new int[] {4, 2})) {
                lease.op("QueueEnqueueV2").invoke(List.of(List.of(queue), List.of(word, numbers)));
                numbers.write(0, new int[] {0, 0});
            }
            op("Identity").call(tensors().scalar("x".repeat(text.length()))).close();

            List<Tensor> element = all(lease.op("QueueDequeueV2").with("component_types", types), queue);
            assertThat(element.get(0).toStrings()).containsExactly(text);
            assertThat(element.get(1).toInts()).containsExactly(4, 2);
        }
    }

    @Test
    void handleEndsWithItsLease() {
        Tensor table;
        try (Lease lease = tensorflow().acquire()) {
            table = lease.op("AnonymousMutableHashTable")
                    .with("key_dtype", STRING)
                    .with("value_dtype", FLOAT32)
                    .call();
            all(lease.op("LookupTableInsertV2"), table, strings("a", "b"), floats(1, 2));
            assertThat(lease.op("LookupTableFindV2")
                            .call(table, strings("b", "c"), tensors().scalar(-1f))
                            .toFloats())
                    .containsExactly(2, -1);
        }
        assertThatExceptionOfType(OpException.class)
                .isThrownBy(() -> op("LookupTableSizeV2").call(table))
                .withMessageContaining("closed");
    }

    @Test
    void variantsPassFromOpToOp() {
        Tensor anyShape = tensors().scalar(-1);
        try (Tensor list = op("TensorListFromTensor").call(floats(1, 2), anyShape);
                Tensor longer = op("TensorListPushBack").call(list, tensors().scalar(3f))) {
            assertThat(longer.type()).isEqualTo(DataType.VARIANT);
            assertThat(op("TensorListStack")
                            .with("element_dtype", FLOAT32)
                            .call(longer, anyShape)
                            .toFloats())
                    .containsExactly(1, 2, 3);
        }
    }

    @Test
    void errorsHaveTensorFlowsCodeAndMessage() {
        assertFails("INVALID_ARGUMENT", "Incompatible shapes", op("AddV2"), floats(1, 2), floats(1, 2, 3));
        assertFails("NOT_FOUND", "no-such-file", op("ReadFile"), tensors().scalar("no-such-file"));
        assertFails(
                "INVALID_ARGUMENT",
                "a call gives from 0 to",
                op("Split").with("num_split", Integer.MAX_VALUE),
                tensors().scalar(0),
                floats(1));
    }

    @Test
    void opsThatDoNotRunEagerlyNameTheirSuccessors() {
        Op table = op("HashTable").with("key_dtype", STRING).with("value_dtype", INT64);
        assertFails("UNSUPPORTED", "use HashTableV2", table);
        assertFails(
                "UNSUPPORTED",
                "Use TensorArrayV3",
                op("TensorArray").with("dtype", FLOAT32),
                tensors().scalar(1));
        assertThat(op("Skipgram").spec().deprecation()).contains("word2vec");
    }

    private static void assertFails(String code, String text, Op op, Tensor... inputs) {
        assertThatExceptionOfType(OpException.class)
                .isThrownBy(() -> all(op, inputs))
                .withMessageContainingAll(op.spec().name(), text)
                .extracting(OpException::code)
                .isEqualTo(code);
    }

    @Test
    void threadsGetTheirOwnAnswersAndErrors() throws InterruptedException {
        Op parse = op("StringToNumber").with("out_type", INT32);
        AtomicInteger calls = new AtomicInteger();
        try (Traffic traffic = Traffic.start(4, () -> {
            int number = calls.incrementAndGet();
            if (number % 50 == 0) {
                assertFails("INVALID_ARGUMENT", "x" + number, parse, strings("x" + number));
            } else {
                assertThat(parse.call(strings("" + number)).toInts()).containsExactly(number);
            }
        })) {
            Site.eventually().until(() -> calls.get() > 500);
        }
    }
}
