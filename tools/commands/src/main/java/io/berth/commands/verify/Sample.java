package io.berth.commands.verify;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import io.berth.call.tensor.Elements;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A tensor's content on the heap, where no backend can change it. */
final class Sample {
    private final Form form;
    private final byte[] bytes;

    /** A type and a shape. */
    record Form(DataType type, List<Long> shape) {
        int count() {
            return Math.toIntExact(shape.stream().reduce(1L, Math::multiplyExact));
        }

        @Override
        public String toString() {
            return type + shape.toString().replace(" ", "");
        }
    }

    Sample(Form form, byte[] bytes) {
        this.form = form;
        this.bytes = bytes;
    }

    static Sample of(Tensor tensor) {
        return new Sample(
                new Form(tensor.type(), Arrays.stream(tensor.shape()).boxed().toList()), tensor.toBytes());
    }

    /** Returns the nearest that a type has to some numbers. */
    static Sample of(Form form, double[] numbers) {
        Elements elements = new Elements(form.type());
        byte[] bytes = new byte[numbers.length * elements.width()];
        ByteBuffer to = Elements.view(bytes);
        Arrays.stream(numbers).forEach(number -> elements.put(to, number));
        return new Sample(form, bytes);
    }

    static Sample filled(Form form, int everyByte) {
        byte[] bytes = new byte[form.count() * form.type().bytes()];
        Arrays.fill(bytes, (byte) everyByte);
        return new Sample(form, bytes);
    }

    Form form() {
        return form;
    }

    Tensor toTensor(Tensors tensors) {
        return tensors.copyOf(
                form.type(),
                bytes,
                form.shape().stream().mapToLong(Long::longValue).toArray());
    }

    double[] numbers() {
        Elements elements = new Elements(form.type());
        ByteBuffer from = Elements.view(bytes);
        double[] numbers = new double[bytes.length / elements.width()];
        Arrays.setAll(numbers, unused -> elements.get(from));
        return numbers;
    }

    /** Tells whether an element has the same bits in another sample of this form. */
    boolean agreesAt(int index, Sample other) {
        int from = index * form.type().bytes();
        int to = from + form.type().bytes();
        return Arrays.equals(bytes, from, to, other.bytes, from, to);
    }

    /** Describes the first difference from what was expected, if there is one. */
    Optional<String> difference(Sample expected) {
        if (!form.equals(expected.form)) {
            return Optional.of("it is " + form + ", not " + expected.form);
        }
        int offset = Arrays.mismatch(bytes, expected.bytes);
        if (offset < 0) {
            return Optional.empty();
        }
        int number = offset / new Elements(form.type()).width();
        return Optional.of("element %d is %s, not %s"
                .formatted(offset / form.type().bytes(), print(number), expected.print(number)));
    }

    /** Describes the first difference between two calls' outputs. */
    static Optional<String> difference(List<Sample> outputs, List<Sample> expected) {
        return IntStream.range(0, expected.size())
                .mapToObj(i -> outputs.get(i).difference(expected.get(i)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    String print(int number) {
        Elements elements = new Elements(form.type());
        return elements.print(Elements.view(bytes).position(number * elements.width()));
    }
}
