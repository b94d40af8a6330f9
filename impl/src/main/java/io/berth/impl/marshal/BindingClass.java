package io.berth.impl.marshal;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.V17;

import io.berth.api.BindException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Generates the class that implements a user's interface. Each method is:
 *
 * <pre>{@code
 * Pass pass = door.get();
 * try {
 *     result = pass.apply(index).invokeExact(pass, arguments...);
 * } catch (Throwable e) {
 *     pass.accept(e);
 *     throw e;
 * }
 * pass.accept(null);
 * return result;
 * }</pre>
 *
 * <p>The class lives beside the interface, so it sees whatever the interface does. It names no class of Berth's, so it
 * serves every backend and every refresh of this bundle, and keeps none of them alive.
 */
final class BindingClass {
    /** Its number must change with the code above, because a class from an earlier release may still be loaded. */
    static final String SUFFIX = "$$Berth1";

    private static final String OBJECT = "java/lang/Object";
    private static final String DOOR = "door";
    private static final String SUPPLIER = "java/util/function/Supplier";
    private static final String DOOR_TYPE = "L" + SUPPLIER + ";";

    private BindingClass() {}

    static MethodType handleType(Method method) {
        return Contract.typeOf(method).erase().insertParameterTypes(0, Object.class);
    }

    static Constructor<?> constructorFor(Class<?> type, List<Method> methods) {
        try {
            boolean open = type.getModule().isOpen(type.getPackageName(), BindingClass.class.getModule());
            return (open ? beside(type, methods) : inChildLoader(type, methods)).getConstructor(Supplier.class);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new BindException(type.getTypeName() + " cannot be implemented: " + e, e);
        }
    }

    private static Class<?> beside(Class<?> type, List<Method> methods) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        String name = type.getName() + SUFFIX;
        try {
            return lookup.defineClass(generate(name, type, methods));
        } catch (LinkageError alreadyDefined) {
            return Class.forName(name, false, type.getClassLoader());
        }
    }

    private static Class<?> inChildLoader(Class<?> type, List<Method> methods) {
        if (!Modifier.isPublic(type.getModifiers())) {
            throw new BindException(type.getTypeName() + " is not public, and its module does not open it to Berth");
        }
        byte[] code = generate("io.berth.generated." + type.getSimpleName() + SUFFIX, type, methods);
        return new ClassLoader(type.getClassLoader()) {
            Class<?> define() {
                return defineClass(null, code, 0, code.length);
            }
        }.define();
    }

    private static byte[] generate(String name, Class<?> type, List<Method> methods) {
        String self = name.replace('.', '/');
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC, self, null, OBJECT, new String[] {
            Type.getInternalName(type)
        });
        writer.visitField(ACC_PRIVATE | ACC_FINAL, DOOR, DOOR_TYPE, null, null);

        MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "(" + DOOR_TYPE + ")V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitVarInsn(ALOAD, 1);
        constructor.visitFieldInsn(PUTFIELD, self, DOOR, DOOR_TYPE);
        constructor.visitInsn(RETURN);
        constructor.visitMaxs(0, 0);

        for (int index = 0; index < methods.size(); index++) {
            implement(writer, self, methods.get(index), index);
        }
        return writer.toByteArray();
    }

    private static void implement(ClassWriter writer, String self, Method method, int index) {
        String descriptor = Type.getMethodDescriptor(method);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, method.getName(), descriptor, null, null);
        int pass = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
        Label start = new Label();
        Label end = new Label();
        Label failed = new Label();
        code.visitTryCatchBlock(start, end, failed, null);

        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, self, DOOR, DOOR_TYPE);
        code.visitMethodInsn(INVOKEINTERFACE, SUPPLIER, "get", "()Ljava/lang/Object;", true);
        code.visitVarInsn(ASTORE, pass);

        code.visitLabel(start);
        code.visitVarInsn(ALOAD, pass);
        code.visitLdcInsn(index);
        code.visitMethodInsn(INVOKEINTERFACE, "java/util/function/IntFunction", "apply", "(I)Ljava/lang/Object;", true);
        code.visitTypeInsn(CHECKCAST, "java/lang/invoke/MethodHandle");
        code.visitVarInsn(ALOAD, pass);
        int local = 1;
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            code.visitVarInsn(parameter.getOpcode(ILOAD), local);
            local += parameter.getSize();
        }
        code.visitMethodInsn(
                INVOKEVIRTUAL,
                "java/lang/invoke/MethodHandle",
                "invokeExact",
                handleType(method).descriptorString(),
                false);
        code.visitLabel(end);

        code.visitInsn(ACONST_NULL);
        leave(code, pass);
        Type result = Type.getReturnType(descriptor);
        if (!method.getReturnType().isPrimitive()) {
            code.visitTypeInsn(CHECKCAST, result.getInternalName());
        }
        code.visitInsn(result.getOpcode(IRETURN));

        code.visitLabel(failed);
        code.visitInsn(DUP);
        leave(code, pass);
        code.visitInsn(ATHROW);
        code.visitMaxs(0, 0);
    }

    /** Hands the pass the top of the stack. */
    private static void leave(MethodVisitor code, int pass) {
        code.visitVarInsn(ALOAD, pass);
        code.visitInsn(SWAP);
        code.visitMethodInsn(INVOKEINTERFACE, "java/util/function/Consumer", "accept", "(Ljava/lang/Object;)V", true);
    }
}
