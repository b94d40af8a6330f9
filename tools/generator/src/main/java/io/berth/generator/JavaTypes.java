package io.berth.generator;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import io.berth.api.op.Argument;
import io.berth.api.op.Attribute;
import io.berth.api.op.DataType;
import io.berth.api.op.Shape;
import io.berth.api.op.Tensor;
import java.util.List;
import java.util.Map;

/** The Java types of arguments and attributes. */
final class JavaTypes {
    static final TypeName TENSOR = ClassName.get(Tensor.class);
    /** All inputs or outputs, as {@code Op.invoke} has them. */
    static final TypeName TENSOR_LISTS = listOf(listOf(TENSOR));

    static final TypeName ATTRIBUTE_VALUES = ParameterizedTypeName.get(Map.class, String.class, Object.class);

    private JavaTypes() {}

    static TypeName of(Argument argument) {
        return argument.list() ? listOf(TENSOR) : TENSOR;
    }

    static TypeName of(Attribute attribute) {
        TypeName element = switch (attribute.kind()) {
            case INT, AXIS -> TypeName.LONG;
            case FLOAT -> TypeName.DOUBLE;
            case BOOL -> TypeName.BOOLEAN;
            case STRING, FUNCTION -> ClassName.get(String.class);
            case TYPE -> ClassName.get(DataType.class);
            case SHAPE -> ClassName.get(Shape.class);
            case TENSOR -> TENSOR;
        };
        if (!attribute.list()) {
            return element;
        }
        return element.isPrimitive() ? ArrayTypeName.of(element) : listOf(element);
    }

    static int slotsOf(Attribute attribute) {
        TypeName type = of(attribute);
        return type.equals(TypeName.LONG) || type.equals(TypeName.DOUBLE) ? 2 : 1;
    }

    private static TypeName listOf(TypeName element) {
        return ParameterizedTypeName.get(ClassName.get(List.class), element);
    }
}
