package io.berth.impl.call.bind;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.V17;

import io.berth.api.BindException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Gets the right to define hidden classes beside a user's interface. Only code in the interface's own module has it, so
 * this puts one small class there that hands it out. That class names nothing of Berth's, and serves every later refresh.
 */
final class BindingLookup {
    /** Its number must change with the class's code, because one from an earlier release may still be loaded. */
    private static final String SUFFIX = "$$BerthHost1";

    private static final String METHOD = "lookup";
    private static final String DESCRIPTOR = "()" + Lookup.class.descriptorString();

    private BindingLookup() {}

    static Lookup beside(Class<?> type) {
        try {
            boolean open = type.getModule().isOpen(type.getPackageName(), BindingLookup.class.getModule());
            Method lookup = (open ? inPackage(type) : inChildLoader(type)).getDeclaredMethod(METHOD);
            lookup.setAccessible(true);
            return (Lookup) lookup.invoke(null);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw BindingClass.cannotImplement(type, e);
        }
    }

    private static Class<?> inPackage(Class<?> type) throws ReflectiveOperationException {
        String name = type.getName() + SUFFIX;
        try {
            return MethodHandles.privateLookupIn(type, MethodHandles.lookup()).defineClass(generate(name));
        } catch (LinkageError alreadyDefined) {
            return Class.forName(name, false, type.getClassLoader());
        }
    }

    private static Class<?> inChildLoader(Class<?> type) {
        if (!Modifier.isPublic(type.getModifiers())) {
            throw new BindException(type.getTypeName() + " is not public, and its module does not open it to Berth");
        }
        byte[] code = generate("io.berth.generated." + type.getSimpleName() + SUFFIX);
        return new ClassLoader(type.getClassLoader()) {
            Class<?> define() {
                return defineClass(null, code, 0, code.length);
            }
        }.define();
    }

    private static byte[] generate(String name) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_FINAL | ACC_SYNTHETIC, name.replace('.', '/'), null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PRIVATE | ACC_STATIC, METHOD, DESCRIPTOR, null, null);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/invoke/MethodHandles", METHOD, DESCRIPTOR, false);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }
}
