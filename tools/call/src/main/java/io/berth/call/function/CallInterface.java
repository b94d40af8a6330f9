package io.berth.call.function;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.V17;

import io.berth.api.bind.CLong;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Symbol;
import java.util.List;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Generates the one-method interface that a user would have written for a prototype. */
final class CallInterface {
    private static final String NAME = "io/berth/call/generated/Function";

    private CallInterface() {}

    /** Returns the interface, in a class loader of its own so that it can be collected after the call. */
    static Class<?> of(Prototype prototype) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC | ACC_ABSTRACT | ACC_INTERFACE, NAME, null, "java/lang/Object", null);

        List<CType> parameters = prototype.parameters();
        String descriptor = Type.getMethodDescriptor(
                carrier(prototype.result()),
                parameters.stream().map(CallInterface::carrier).toArray(Type[]::new));
        // Not named after the function: C has a wait and a clone too.
        MethodVisitor method = writer.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, "call", descriptor, null, null);
        AnnotationVisitor symbol = method.visitAnnotation(Type.getDescriptor(Symbol.class), true);
        symbol.visit("value", prototype.name());
        symbol.visitEnd();
        if (isCLong(prototype.result())) {
            method.visitAnnotation(Type.getDescriptor(CLong.class), true).visitEnd();
        }
        for (int i = 0; i < parameters.size(); i++) {
            CType parameter = parameters.get(i);
            if (isCLong(parameter)) {
                annotate(method, i, CLong.class);
            }
            if (!(parameter instanceof Scalar)) {
                annotate(method, i, NullAllowed.class);
            }
        }
        method.visitEnd();
        writer.visitEnd();
        return new Loader().define(writer.toByteArray());
    }

    private static void annotate(MethodVisitor method, int parameter, Class<?> annotation) {
        method.visitParameterAnnotation(parameter, Type.getDescriptor(annotation), true)
                .visitEnd();
    }

    private static boolean isCLong(CType type) {
        return type instanceof CType.ArrayOf array
                ? array.element().isCLong()
                : type instanceof Scalar scalar && scalar.isCLong();
    }

    private static Type carrier(CType type) {
        if (type instanceof Scalar scalar) {
            return Type.getType(scalar.carrier());
        }
        if (type instanceof CType.ArrayOf array) {
            return Type.getType(array.element().carrier().arrayType());
        }
        if (type instanceof CType.Text) {
            return Type.getType(String.class);
        }
        return type instanceof CType.Nothing ? Type.VOID_TYPE : Type.getType(byte[].class);
    }

    private static final class Loader extends ClassLoader {
        Loader() {
            super(CallInterface.class.getClassLoader());
        }

        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }
}
