package io.berth.impl.call.bind;

import static java.lang.invoke.MethodType.methodType;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.V17;

import io.berth.api.BindException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Generates the class that implements a user's interface. Each method is:
 *
 * <pre>{@code
 * CallGuard guard = this.guardOfThisMethod;
 * while (guard == null || (entered = guard.get()) == null) {
 *     guard = this.guardOfThisMethod = guards.apply(index);
 * }
 * try {
 *     handle = guard.call();
 *     result = handle == SHARED
 *             ? SHARED.invokeExact(guard, entered, arguments...)
 *             : handle.invokeExact(guard, entered, arguments...);
 * } catch (Throwable e) {
 *     guard.accept(e, entered);
 *     throw e;
 * }
 * guard.accept(null, entered);
 * return result;
 * }</pre>
 *
 * <p>{@code SHARED} is the method's handle for all generations, if it has one. It is a constant, so the JIT inlines the
 * call, and a swap changes only the address that it reads from the guard: nothing is compiled again.
 *
 * <p>The class lives beside the interface, so it sees whatever the interface does and no class of Berth's. It is hidden,
 * so the interface's class loader does not keep it, or Berth's, alive.
 */
final class BindingClass {
    /** A part of the name of each such class. */
    static final String MARK = "$$BerthBinding";

    private static final String OBJECT = "java/lang/Object";
    private static final String METHOD_HANDLE = Type.getInternalName(MethodHandle.class);
    private static final String GUARDS = "guards";
    private static final String GUARD = "guard";
    private static final String GUARD_TYPE = Object.class.descriptorString();
    private static final String GUARDS_TYPE = IntFunction.class.descriptorString();
    private static final Handle CLASS_DATA_AT = new Handle(
            H_INVOKESTATIC,
            Type.getInternalName(MethodHandles.class),
            "classDataAt",
            methodType(Object.class, Lookup.class, String.class, Class.class, int.class)
                    .descriptorString(),
            false);

    private BindingClass() {}

    static MethodType handleType(Method method) {
        return Contract.typeOf(method).erase().insertParameterTypes(0, Object.class, Object.class);
    }

    /** Returns a constructor that takes the source of its guards. */
    static Constructor<?> define(Lookup lookup, Class<?> type, List<BoundMethod> methods, SharedHandles shared) {
        String lookupName = Type.getInternalName(lookup.lookupClass());
        String self = lookupName.substring(0, lookupName.lastIndexOf("$$")) + MARK;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC, self, null, OBJECT, new String[] {
            Type.getInternalName(type)
        });
        writer.visitField(ACC_PRIVATE | ACC_FINAL, GUARDS, GUARDS_TYPE, null, null);

        construct(writer, self);
        for (int index = 0; index < methods.size(); index++) {
            implement(writer, self, methods.get(index).method(), index, shared.has(index));
        }
        try {
            return lookup.defineHiddenClassWithClassData(writer.toByteArray(), shared, true)
                    .lookupClass()
                    .getConstructor(IntFunction.class);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw cannotImplement(type, e);
        }
    }

    static BindException cannotImplement(Class<?> type, Throwable cause) {
        return new BindException(type.getTypeName() + " cannot be implemented: " + cause, cause);
    }

    private static void construct(ClassWriter writer, String self) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "(" + GUARDS_TYPE + ")V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        code.visitVarInsn(ALOAD, 0);
        code.visitVarInsn(ALOAD, 1);
        code.visitFieldInsn(PUTFIELD, self, GUARDS, GUARDS_TYPE);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    private static void implement(ClassWriter writer, String self, Method method, int index, boolean shared) {
        writer.visitField(ACC_PRIVATE | ACC_VOLATILE, GUARD + index, GUARD_TYPE, null, null);
        String descriptor = Type.getMethodDescriptor(method);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, method.getName(), descriptor, null, null);
        // The local after the parameters; the one after it is the lane.
        int guard = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
        Label start = new Label();
        Label end = new Label();
        Label failed = new Label();
        code.visitTryCatchBlock(start, end, failed, null);
        enter(code, self, index, guard);

        code.visitLabel(start);
        code.visitVarInsn(ALOAD, guard);
        call(code, Callable.class, "call", MethodType.genericMethodType(0));
        if (shared) {
            ConstantDynamic constant =
                    new ConstantDynamic("_", MethodHandle.class.descriptorString(), CLASS_DATA_AT, index);
            Label other = new Label();
            code.visitInsn(DUP);
            code.visitLdcInsn(constant);
            code.visitJumpInsn(IF_ACMPNE, other);
            code.visitInsn(POP);
            code.visitLdcInsn(constant);
            invoke(code, method, guard);
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(other);
        }
        code.visitTypeInsn(CHECKCAST, METHOD_HANDLE);
        invoke(code, method, guard);
        code.visitLabel(end);

        code.visitInsn(ACONST_NULL);
        leave(code, guard);
        Type result = Type.getReturnType(descriptor);
        if (!method.getReturnType().isPrimitive()) {
            code.visitTypeInsn(CHECKCAST, result.getInternalName());
        }
        code.visitInsn(result.getOpcode(IRETURN));

        code.visitLabel(failed);
        code.visitInsn(DUP);
        leave(code, guard);
        code.visitInsn(ATHROW);
        code.visitMaxs(0, 0);
    }

    private static void enter(MethodVisitor code, String self, int index, int guard) {
        Label again = new Label();
        Label ask = new Label();
        Label entered = new Label();
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, self, GUARD + index, GUARD_TYPE);
        code.visitVarInsn(ASTORE, guard);

        code.visitLabel(again);
        code.visitVarInsn(ALOAD, guard);
        code.visitJumpInsn(IFNULL, ask);
        code.visitVarInsn(ALOAD, guard);
        call(code, Supplier.class, "get", MethodType.genericMethodType(0));
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, guard + 1);
        code.visitJumpInsn(IFNONNULL, entered);

        code.visitLabel(ask);
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(DUP);
        code.visitFieldInsn(GETFIELD, self, GUARDS, GUARDS_TYPE);
        code.visitLdcInsn(index);
        call(code, IntFunction.class, "apply", methodType(Object.class, int.class));
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, guard);
        code.visitFieldInsn(PUTFIELD, self, GUARD + index, GUARD_TYPE);
        code.visitJumpInsn(GOTO, again);
        code.visitLabel(entered);
    }

    /** Calls the handle on top of the stack. */
    private static void invoke(MethodVisitor code, Method method, int guard) {
        code.visitVarInsn(ALOAD, guard);
        code.visitVarInsn(ALOAD, guard + 1);
        int local = 1;
        for (Type parameter : Type.getArgumentTypes(method)) {
            code.visitVarInsn(parameter.getOpcode(ILOAD), local);
            local += parameter.getSize();
        }
        code.visitMethodInsn(
                INVOKEVIRTUAL, METHOD_HANDLE, "invokeExact", handleType(method).descriptorString(), false);
    }

    /** Hands the guard the top of the stack. */
    private static void leave(MethodVisitor code, int guard) {
        code.visitVarInsn(ALOAD, guard);
        code.visitInsn(SWAP);
        code.visitVarInsn(ALOAD, guard + 1);
        call(code, BiConsumer.class, "accept", methodType(void.class, Object.class, Object.class));
    }

    private static void call(MethodVisitor code, Class<?> owner, String name, MethodType type) {
        code.visitMethodInsn(INVOKEINTERFACE, Type.getInternalName(owner), name, type.descriptorString(), true);
    }
}
