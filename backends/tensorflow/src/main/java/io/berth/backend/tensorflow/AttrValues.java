package io.berth.backend.tensorflow;

import com.google.protobuf.ByteString;
import io.berth.api.adapter.Operand;
import io.berth.api.op.Attribute;
import io.berth.api.op.DataType;
import io.berth.api.op.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.AttrValue;
import org.tensorflow.proto.NameAttrList;
import org.tensorflow.proto.TensorProto;
import org.tensorflow.proto.TensorShapeProto;

/** Converts between the values of Berth's attributes and TensorFlow's {@code AttrValue}. */
final class AttrValues {
    /** What it takes the library to encode. */
    interface Library {
        TensorProto tensor(Operand tensor);

        /** Returns the name by which TensorFlow knows a function, and the attributes that it is to have. */
        NameAttrList function(String text);
    }

    private AttrValues() {}

    static AttrValue encode(Attribute attribute, Object value, Library library) {
        AttrValue.ListValue.Builder list = AttrValue.ListValue.newBuilder();
        for (Object element : attribute.list() ? (List<?>) value : List.of(value)) {
            switch (attribute.kind()) {
                case INT, AXIS -> list.addI((Long) element);
                case FLOAT -> list.addF(((Double) element).floatValue());
                case BOOL -> list.addB((Boolean) element);
                case STRING ->
                    list.addS(
                            element instanceof byte[] bytes
                                    ? ByteString.copyFrom(bytes)
                                    : ByteString.copyFromUtf8((String) element));
                case TYPE -> list.addTypeValue(Types.number((DataType) element));
                case SHAPE -> list.addShape(encode((Shape) element));
                case TENSOR -> list.addTensor(library.tensor((Operand) element));
                case FUNCTION -> list.addFunc(library.function((String) element));
            }
        }
        AttrValue.Builder encoded = AttrValue.newBuilder();
        if (attribute.list()) {
            return encoded.setList(list).build();
        }
        return (switch (attribute.kind()) {
                    case INT, AXIS -> encoded.setI(list.getI(0));
                    case FLOAT -> encoded.setF(list.getF(0));
                    case BOOL -> encoded.setB(list.getB(0));
                    case STRING -> encoded.setS(list.getS(0));
                    case TYPE -> encoded.setTypeValue(list.getTypeValue(0));
                    case SHAPE -> encoded.setShape(list.getShape(0));
                    case TENSOR -> encoded.setTensor(list.getTensor(0));
                    case FUNCTION -> encoded.setFunc(list.getFunc(0));
                })
                .build();
    }

    /** Returns a tensor's type and shape, and its elements if they are strings. */
    static TensorProto.Builder describe(Operand tensor) {
        TensorProto.Builder proto = TensorProto.newBuilder()
                .setDtypeValue(Types.number(tensor.type()))
                .setTensorShape(encode(Shape.of(tensor.shape())));
        if (tensor.type() == DataType.STRING) {
            for (byte[] string : tensor.strings()) {
                proto.addStringVal(ByteString.copyFrom(string));
            }
        }
        return proto;
    }

    /** Returns null for a value that a catalogue cannot hold. TensorFlow then fills in that default itself. */
    static @Nullable Object decode(AttrValue value) {
        return switch (value.getValueCase()) {
            case I -> value.getI();
            case F -> widen(value.getF());
            case B -> value.getB();
            case S -> text(value.getS());
            case TYPE -> Types.of(value.getTypeValue());
            case SHAPE -> decode(value.getShape());
            case LIST -> {
                List<@Nullable Object> elements = elements(value.getList());
                yield elements.stream().anyMatch(Objects::isNull) ? null : List.copyOf(elements);
            }
            default -> null;
        };
    }

    /** Returns the elements of a list, with null for each that a catalogue cannot hold. */
    static List<@Nullable Object> elements(AttrValue.ListValue list) {
        List<@Nullable Object> elements = new ArrayList<>(list.getIList());
        elements.addAll(list.getBList());
        list.getFList().forEach(each -> elements.add(widen(each)));
        list.getSList().forEach(each -> elements.add(text(each)));
        list.getTypeValueList().forEach(each -> elements.add(Types.of(each)));
        list.getShapeList().forEach(each -> elements.add(decode(each)));
        list.getTensorList().forEach(each -> elements.add(null));
        list.getFuncList().forEach(each -> elements.add(null));
        return elements;
    }

    private static TensorShapeProto encode(Shape shape) {
        TensorShapeProto.Builder proto = TensorShapeProto.newBuilder();
        List<Long> dimensions = shape.dimensions();
        if (dimensions == null) {
            return proto.setUnknownRank(true).build();
        }
        dimensions.forEach(
                size -> proto.addDim(TensorShapeProto.Dim.newBuilder().setSize(size)));
        return proto.build();
    }

    private static Shape decode(TensorShapeProto shape) {
        return shape.getUnknownRank()
                ? Shape.UNKNOWN
                : new Shape(shape.getDimList().stream()
                        .map(TensorShapeProto.Dim::getSize)
                        .toList());
    }

    /** Keeps the digits that the op's author wrote: 0.0001, and not 0.00009999999747378752. */
    private static double widen(float value) {
        return Double.parseDouble(Float.toString(value));
    }

    private static @Nullable String text(ByteString bytes) {
        return bytes.isValidUtf8() ? bytes.toStringUtf8() : null;
    }
}
