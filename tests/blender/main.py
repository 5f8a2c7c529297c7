"""Installs the add-on's zip and runs the tests whose names match a pattern."""
import os
import sys
import unittest

import bpy

archive, pattern = sys.argv[sys.argv.index("--") + 1:]
sys.dont_write_bytecode = True
bpy.ops.preferences.addon_install(filepath=archive)
bpy.ops.preferences.addon_enable(module="kinemesh")
bpy.context.preferences.addons["kinemesh"].preferences.command = os.environ["KINEMESH"]
bpy.context.preferences.view.show_splash = False
bpy.ops.wm.save_userpref()

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{pattern}*"]
result = unittest.TextTestRunner(verbosity=2).run(loader.discover(os.path.dirname(__file__)))
sys.exit(0 if result.wasSuccessful() and result.testsRun else 1)
