package io.berth.generator;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.berth.api.OpException;
import io.berth.api.op.Op;
import io.berth.api.op.Ops;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.lang.model.element.Modifier;

/** The class through which wrappers reach their ops. It is generated too, so that they need nothing but the API. */
final class TableClass {
    static final TypeName NAMES = ParameterizedTypeName.get(List.class, String.class);

    private TableClass() {}

    static TypeSpec of(ClassName name) {
        return TypeSpec.classBuilder(name)
                .addJavadoc("""
                        Binds ops by their signatures. One that does not fit is tried again when it is needed,
                        since an upgrade may have brought it.
                        """)
                .addModifiers(Modifier.FINAL)
                .addField(FieldSpec.builder(Ops.class, "ops", Modifier.FINAL)
                        .addJavadoc("A provider or a lease.\n")
                        .build())
                .addField(map("signatures", String.class, LinkedHashMap.class)
                        .addJavadoc("Of every op. It changes only while the wrappers are being made.\n")
                        .build())
                .addField(map("bound", Op.class, ConcurrentHashMap.class)
                        .addJavadoc("The ops that fit.\n")
                        .build())
                .addMethod(MethodSpec.constructorBuilder()
                        .addJavadoc("Makes an empty table.\n\n@param ops a provider or a lease\n")
                        .addParameter(Ops.class, "ops")
                        .addStatement("this.ops = ops")
                        .build())
                .addMethods(List.of(add(), requireAny(), unavailable(), op(), opWithAttributes(), fits()))
                .build();
    }

    private static FieldSpec.Builder map(String name, Class<?> values, Class<?> implementation) {
        TypeName type = ParameterizedTypeName.get(Map.class, String.class, values);
        return FieldSpec.builder(type, name, Modifier.PRIVATE, Modifier.FINAL)
                .initializer("new $T<>()", implementation);
    }

    private static MethodSpec add() {
        return aboutAnOp("add", "Adds an op, and binds it if it fits.")
                .addJavadoc("@param signature what the wrapper relies on\n")
                .addParameter(String.class, "signature")
                .addStatement("signatures.put(name, signature)")
                .addStatement("fits(name)")
                .build();
    }

    private static MethodSpec requireAny() {
        return MethodSpec.methodBuilder("requireAny")
                .addJavadoc("Throws what is wrong with the first op if none fits, as on another backend altogether.\n")
                .beginControlFlow("if (bound.isEmpty())")
                .addStatement("op(signatures.keySet().iterator().next())")
                .endControlFlow()
                .build();
    }

    private static MethodSpec unavailable() {
        return MethodSpec.methodBuilder("unavailable")
                .addJavadoc("Tries again to bind the ops that did not fit.\n\n@return those that still do not\n")
                .returns(NAMES)
                .addStatement("$T names = new $T<>(signatures.keySet())", NAMES, ArrayList.class)
                .addStatement("names.removeIf(this::fits)")
                .addStatement("return $T.copyOf(names)", List.class)
                .build();
    }

    private static MethodSpec op() {
        return aboutAnOp("op", "Looks an op up, and throws if it does not fit.")
                .addJavadoc("@return the op\n")
                .returns(Op.class)
                .addStatement("$T op = bound.get(name)", Op.class)
                .beginControlFlow("if (op == null)")
                .addStatement("op = ops.op(name, signatures.get(name))")
                .addStatement("bound.put(name, op)")
                .endControlFlow()
                .addStatement("return op")
                .build();
    }

    private static MethodSpec opWithAttributes() {
        return aboutAnOp("op", "Looks an op up, and sets attributes.")
                .addJavadoc("@param attributes by their names\n@return the op with those\n")
                .returns(Op.class)
                .addParameter(JavaTypes.ATTRIBUTE_VALUES, "attributes")
                .addStatement("$T op = op(name)", Op.class)
                .beginControlFlow("for ($T<String, Object> attribute : attributes.entrySet())", Map.Entry.class)
                .addStatement("op = op.with(attribute.getKey(), attribute.getValue())")
                .endControlFlow()
                .addStatement("return op")
                .build();
    }

    private static MethodSpec fits() {
        return aboutAnOp("fits", "Binds an op if it can.")
                .addJavadoc("@return whether it is bound\n")
                .addModifiers(Modifier.PRIVATE)
                .returns(boolean.class)
                .beginControlFlow("try")
                .addStatement("op(name)")
                .addStatement("return true")
                .nextControlFlow("catch ($T e)", OpException.class)
                .addComment("Whoever calls the op gets this exception.")
                .addStatement("return false")
                .endControlFlow()
                .build();
    }

    private static MethodSpec.Builder aboutAnOp(String method, String summary) {
        return MethodSpec.methodBuilder(method)
                .addJavadoc("$L\n\n@param name the op's\n", summary)
                .addParameter(String.class, "name");
    }
}
