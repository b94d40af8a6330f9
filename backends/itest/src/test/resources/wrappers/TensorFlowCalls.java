import static io.berth.api.op.DataType.FLOAT32;
import static io.berth.api.op.DataType.INT32;
import static io.berth.api.op.DataType.INT64;
import static io.berth.api.op.DataType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.OpException;
import io.berth.api.op.DataType;
import io.berth.api.op.Op;
import io.berth.api.op.Ops;
import io.berth.api.op.Shape;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import io.berth.embedded.Berth;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tf.*;

/**
 * Runs TensorFlow through generated wrappers, so it is compiled once those exist. Every expected value follows from
 * the op's definition, by arithmetic or by plain Java. Small tensors in main memory are left to the collector.
 */
public final class TensorFlowCalls {
    private static final Set<String> RAN = new TreeSet<>();

    private final TensorflowOps tf;
    private final Tensors make;
    private final Tensor square;
    private final Tensor wide;

    private TensorFlowCalls(Ops ops) {
        tf = new TensorflowOps(recording(Ops.class, ops));
        make = tf.tensors();
        square = make.of(new float[] {1, 2, 3, 4}, 2, 2);
        wide = make.of(new int[] {1, 2, 3, 4, 5, 6}, 2, 3);
    }

    /** Takes the adapter's bundle, TensorFlow's prefix and a directory to work in. Prints the ops that it lacks. */
    public static void main(String[] arguments) throws InterruptedException {
        Path work = Path.of(arguments[2]);
        try (Berth berth = Berth.builder()
                .bundle(Path.of(arguments[0]))
                .set("prefixes", arguments[1])
                .set("cache", work.resolve("cache").toString())
                .set("probe.timeout", "2m")
                .start()) {
            BackendProvider provider = berth.backend("tensorflow");
            run(provider, work);
            new TensorflowOps(provider).unavailableOps().forEach(op -> System.out.println("unavailable " + op));
        }
    }

    /** Returns the ops that have run. */
    public static Set<String> run(BackendProvider provider, Path work) {
        TensorFlowCalls calls = new TensorFlowCalls(provider);
        calls.arithmetic();
        calls.layers();
        calls.rearranging();
        calls.lists();
        calls.gradient();
        calls.text();
        calls.examples();
        calls.checkpoints(work);
        calls.failures();
        try (Lease lease = provider.acquire()) {
            TensorFlowCalls stateful = new TensorFlowCalls(lease);
            stateful.tables();
            stateful.queue();
            stateful.variable();
        }
        return RAN;
    }

    private void arithmetic() {
        Tensor other = make.of(new float[] {5, 6, 7, 8}, 2, 2);
        floats(tf.matMul(square, other), 19, 22, 43, 50);
        floats(tf.matMul(square, other, new MatMulOptions().transposeA(true)), 26, 30, 38, 44);
        floats(tf.matrixInverse(square), -2, 1, 1.5f, -0.5f);
        floats(tf.addV2(square, make.of(new float[] {10, 20})), 11, 22, 13, 24);
        floats(tf.sub(square, other), -4, -4, -4, -4);
        floats(tf.mul(square, other), 5, 12, 21, 32);
        floats(tf.realDiv(square, make.scalar(4f)), 0.25f, 0.5f, 0.75f, 1);
        floats(tf.sqrt(square), 1, (float) Math.sqrt(2), (float) Math.sqrt(3), 2);
        ints(tf.cumsum(wide, make.scalar(1), new CumsumOptions().exclusive(true).reverse(true)), 5, 3, 0, 11, 6, 0);
        ints(tf.argMax(make.of(new float[] {3, 9, 4}), make.scalar(0), new ArgMaxOptions().outputType(INT32)), 1);
        ints(tf.cast(make.of(new double[] {1.9, -2.9}), INT32), 1, -2);

        Tensor sums = tf.sum(wide, make.scalar(1), new SumOptions().keepDims(true));
        assertThat(sums.shape()).containsExactly(2, 1);
        ints(sums, 6, 15);
        Tensor small = tf.less(square, make.scalar(2.5f));
        assertThat(small.toBooleans()).containsExactly(true, true, false, false);
        floats(tf.selectV2(small, square, other), 1, 2, 7, 8);
    }

    private void layers() {
        Tensor signed = make.of(new float[] {-2, 3});
        floats(tf.relu(signed), 0, 3);
        floats(tf.leakyRelu(signed), -0.4f, 3);
        floats(tf.leakyRelu(signed, new LeakyReluOptions().alpha(0.5)), -1, 3);
        floats(tf.softmax(make.of(new float[] {0, (float) Math.log(3)}, 1, 2)), 0.25f, 0.75f);

        Tensor image = make.of(new float[] {1, 2, 3, 4, 5, 6, 7, 8, 9}, 1, 3, 3, 1);
        Tensor diagonal = make.of(new float[] {1, 0, 0, 10}, 2, 2, 1, 1);
        long[] everyPixel = {1, 1, 1, 1};
        floats(tf.conv2D(image, diagonal, everyPixel, "VALID"), 51, 62, 84, 95);
        floats(tf.conv2D(image, diagonal, everyPixel, "VALID", new Conv2DOptions().dilations(1, 2, 2, 1)), 91);
        floats(tf.maxPool(image, new long[] {1, 2, 2, 1}, everyPixel, "VALID"), 5, 6, 8, 9);
    }

    private void rearranging() {
        ints(tf.transpose(wide, make.of(new int[] {1, 0})), 1, 4, 2, 5, 3, 6);
        ints(tf.shape(tf.reshape(wide, make.of(new int[] {-1, 2}))), 3, 2);
        ints(tf.ensureShape(wide, Shape.of(-1, 3)), 1, 2, 3, 4, 5, 6);
        ints(tf.gatherV2(wide, make.of(new int[] {2, 0}), make.scalar(1)), 3, 1, 6, 4);
        ints(tf.range(make.scalar(3), make.scalar(12), make.scalar(4)), 3, 7, 11);
        ints(tf.const_(make.of(new int[] {4, 2}), INT32), 4, 2);
        floats(tf.oneHot(make.of(new int[] {2, 0}), make.scalar(3), make.scalar(1f), make.scalar(0f)), 0, 0, 1, 1, 0, 0);

        try (TopKV2Outputs top = tf.topKV2(make.of(new float[] {3, 9, 4, 1}), make.scalar(2))) {
            floats(top.values(), 9, 4);
            ints(top.indices(), 1, 2);
        }
        UniqueOutputs unique = tf.unique(make.of(new int[] {7, 5, 7, 9}));
        ints(unique.y(), 7, 5, 9);
        ints(unique.idx(), 0, 1, 0, 2);
        unique.close();
        assertThatExceptionOfType(IllegalStateException.class).isThrownBy(unique.idx()::toInts);
    }

    private void lists() {
        floats(tf.addN(List.of(square, square, square)), 3, 6, 9, 12);
        List<Tensor> columns = tf.split(make.scalar(1), wide, 3);
        assertThat(columns).hasSize(3);
        ints(tf.concatV2(List.of(columns.get(2), columns.get(0)), make.scalar(0)), 3, 6, 1, 4);
        List<Tensor> rows = tf.unpack(wide, 2);
        ints(tf.pack(List.of(rows.get(1), rows.get(0)), new PackOptions().axis(1)), 4, 1, 5, 2, 6, 3);

        List<Tensor> mixed = tf.identityN(List.of(make.scalar("a"), make.scalar(2L)));
        strings(mixed.get(0), "a");
        longs(mixed.get(1), 2);
        List<Tensor> listed = tf._arrayToList(rows, List.of(INT32, INT32));
        ints(tf._listToArray(listed, INT32, 2).get(1), 4, 5, 6);
        ints(tf.print(wide, List.of()), 1, 2, 3, 4, 5, 6);
    }

    /** The derivative of a square is twice the number. */
    private void gradient() {
        String function = """
                signature { name: 'sq' input_arg { name: 'x' type: DT_FLOAT } output_arg { name: 'y' type: DT_FLOAT } }
                node_def { name: 'n' op: 'Square' input: 'x' attr { key: 'T' value { type: DT_FLOAT } } }
                ret { key: 'y' value: 'n:y:0' }
                """;
        floats(tf.symbolicGradient(List.of(make.scalar(3f), make.scalar(10f)), List.of(FLOAT32), function).get(0), 60);
    }

    private void text() {
        Tensor joined = tf.stringJoin(
                List.of(make.scalar("größe"), tf.asString(make.of(new int[] {1, 22}))),
                new StringJoinOptions().separator("="));
        strings(joined, "größe=1", "größe=22");

        List<Tensor> defaults =
                List.of(make.of(new int[] {-1}), make.of(new float[0]), make.of(new String[] {"none"}));
        List<Tensor> columns = tf.decodeCSV(
                make.of(new String[] {"1;2.5;\"a;b\"", ";4;"}), defaults, new DecodeCSVOptions().fieldDelim(";"));
        ints(columns.get(0), 1, -1);
        floats(columns.get(1), 2.5f, 4);
        strings(columns.get(2), "a;b", "none");
    }

    /** The messages are put together here from the field numbers of example.proto and feature.proto. */
    private void examples() {
        byte[] age = entry("age", int64s(41));
        byte[] tags = entry("tags", field(1, field(1, utf8("x")), field(1, utf8("yz"))));
        Tensor batch = make.copyOf(STRING, new byte[][] {field(1, age), field(1, tags)}, new long[] {2});
        Tensor unnamed = make.of(new String[0]);

        try (ParseExampleOutputs parsed = tf.parseExample(
                batch,
                unnamed,
                List.of(make.scalar("tags")),
                List.of(make.scalar("age")),
                List.of(make.of(new long[] {-1})),
                List.of(STRING),
                List.of(Shape.of(1)))) {
            longs(parsed.denseValues().get(0), 41, -1);
            longs(parsed.sparseIndices().get(0), 1, 0, 1, 1);
            strings(parsed.sparseValues().get(0), "x", "yz");
            longs(parsed.sparseShapes().get(0), 2, 2);
        }

        byte[] steps = field(2, entry("steps", field(1, int64s(7)), field(1, int64s(8))));
        try (ParseSingleSequenceExampleOutputs parsed = tf.parseSingleSequenceExample(
                make.copyOf(STRING, new byte[][] {steps}, new long[0]),
                unnamed,
                List.of(),
                List.of(),
                List.of(),
                List.of(make.scalar("steps")),
                List.of(),
                make.scalar(""),
                new ParseSingleSequenceExampleOptions()
                        .featureListDenseTypes(List.of(INT64))
                        .featureListDenseShapes(List.of(Shape.of())))) {
            assertThat(parsed.contextDenseValues()).isEmpty();
            longs(parsed.featureListDenseValues().get(0), 7, 8);
        }
    }

    private void checkpoints(Path work) {
        Tensor names = make.of(new String[] {"square", "wide"});
        Tensor whole = make.of(new String[] {"", ""});
        Tensor file = make.scalar(work.resolve("saved").toString());
        tf.save(file, names, List.of(square, wide));
        assertThat(work.resolve("saved")).isNotEmptyFile();
        ints(tf.restore(file, make.scalar("wide"), INT32), 1, 2, 3, 4, 5, 6);

        Tensor sliced = make.scalar(work.resolve("sliced").toString());
        tf.saveSlices(sliced, names, whole, List.of(square, wide));
        floats(tf.restoreSlice(sliced, make.scalar("square"), make.scalar("2 2 1,1:-"), FLOAT32), 3, 4);

        Tensor bundle = make.scalar(work.resolve("bundle").toString());
        tf.saveV2(bundle, names, whole, List.of(square, wide));
        floats(tf.restoreV2(bundle, names, whole, List.of(FLOAT32, INT32)).get(0), 1, 2, 3, 4);
    }

    private void failures() {
        tf.assert_(make.scalar(true), List.of(wide));
        fails(() -> tf.assert_(make.scalar(false), List.of(make.scalar("too cold"))), "INVALID_ARGUMENT", "too cold");
        fails(() -> tf.matMul(wide, wide), "INVALID_ARGUMENT", "[2,3]");

        fails(() -> tf.hashTable(STRING, INT64), OpException.UNSUPPORTED, "HashTableV2");
        fails(() -> tf.queueEnqueue(make.scalar("q"), List.of(wide)), OpException.UNSUPPORTED, "QueueEnqueueV2");
        fails(() -> tf.tensorArray(make.scalar(1), INT32), OpException.UNSUPPORTED, "TensorArrayV3");
    }

    private void tables() {
        Tensor keys = make.of(new String[] {"one", "two"});
        Tensor wanted = make.of(new String[] {"two", "three", "one"});
        try (Tensor table = tf.hashTableV2(STRING, INT64, new HashTableV2Options().sharedName("fixed"))) {
            tf.lookupTableImportV2(table, keys, make.of(new long[] {1, 2}));
            longs(tf.lookupTableFindV2(table, wanted, make.scalar(-1L)), 2, -1, 1);
        }
        try (Tensor table = tf.mutableHashTableV2(STRING, INT64, new MutableHashTableV2Options().sharedName("open"))) {
            tf.lookupTableInsertV2(table, keys, make.of(new long[] {1, 2}));
            tf.lookupTableInsertV2(table, wanted, make.of(new long[] {20, 30, 10}));
            longs(tf.lookupTableSizeV2(table), 3);
            longs(tf.lookupTableFindV2(table, keys, make.scalar(-1L)), 10, 20);
        }
    }

    private void queue() {
        List<DataType> types = List.of(INT32, STRING);
        FIFOQueueV2Options options =
                new FIFOQueueV2Options().shapes(List.of(Shape.of(), Shape.of())).sharedName("queue");
        try (Tensor queue = tf.fifoQueueV2(types, options)) {
            tf.queueEnqueueV2(queue, List.of(make.scalar(1), make.scalar("a")));
            tf.queueEnqueueManyV2(queue, List.of(make.of(new int[] {2, 3}), make.of(new String[] {"b", "c"})));
            ints(tf.queueSizeV2(queue), 3);
            strings(tf.queueDequeueV2(queue, types).get(1), "a");
            ints(tf.queueDequeueManyV2(queue, make.scalar(2), types).get(0), 2, 3);
        }
    }

    private void variable() {
        try (Tensor variable = tf.varHandleOp(FLOAT32, Shape.of(2, 2), new VarHandleOpOptions().sharedName("v"))) {
            tf.assignVariableOp(variable, square);
            tf.assignAddVariableOp(variable, square);
            floats(tf.readVariableOp(variable, FLOAT32), 2, 4, 6, 8);
        }
        floats(square, 1, 2, 3, 4);
    }

    private static void floats(Tensor tensor, float... expected) {
        assertThat(tensor.toFloats()).containsExactly(expected, within(1e-5f));
    }

    private static void ints(Tensor tensor, int... expected) {
        assertThat(tensor.toInts()).containsExactly(expected);
    }

    private static void longs(Tensor tensor, long... expected) {
        assertThat(tensor.toLongs()).containsExactly(expected);
    }

    private static void strings(Tensor tensor, String... expected) {
        assertThat(tensor.toStrings()).containsExactly(expected);
    }

    private static void fails(Runnable call, String code, String text) {
        assertThatExceptionOfType(OpException.class)
                .isThrownBy(call::run)
                .withMessageContaining(text)
                .satisfies(e -> assertThat(e.code()).isEqualTo(code));
    }

    /** Returns an entry of the map that is a message's first field. */
    private static byte[] entry(String key, byte[]... value) {
        return field(1, field(1, utf8(key)), field(2, value));
    }

    /** Returns a feature with one number below 128. */
    private static byte[] int64s(int value) {
        return field(3, field(1, new byte[] {(byte) value}));
    }

    /** Returns a protobuf field that has a length, which must be below 128. */
    private static byte[] field(int number, byte[]... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(new byte[] {(byte) (number << 3 | 2), 0});
        List.of(parts).forEach(out::writeBytes);
        byte[] field = out.toByteArray();
        field[1] = (byte) (field.length - 2);
        return field;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Passes everything on, and notes each op that has returned from a call. */
    private static <T> T recording(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, all) -> {
            try {
                Object result = method.invoke(real, all);
                if (real instanceof Op op && Set.of("call", "invoke").contains(method.getName())) {
                    RAN.add(op.spec().name());
                }
                return result instanceof Op op ? recording(Op.class, op) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
