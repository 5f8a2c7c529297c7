"""The panels and menus in the Physics tab."""
import json
import textwrap

import bpy
from bpy.types import Context, Menu, Object, Panel, UILayout

from . import empties, fields, kinds, markup, properties

ICONS = {"problem": "CANCEL", "warning": "ERROR", "note": "INFO"}
# A joint's other body has a row even when it is not set.
TO = fields.BY_NAME["kinemesh_joint_to"]


def _paragraph(layout: UILayout, context: Context, text: str, icon: str) -> None:
    width = max(20, int(context.region.width / (7 * context.preferences.system.ui_scale)) - 10)
    column = layout.column(align=True)
    for index, line in enumerate(textwrap.wrap(text, width)):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)


def _remove_button(row: UILayout, path: markup.Path, in_joint: bool) -> None:
    button = row.operator("kinemesh.remove_field", text="", icon="X", emboss=False)
    button.keys_json, button.in_joint = json.dumps(path), in_joint


def _widget(row: UILayout, obj: Object, field: fields.Field) -> None:
    if field is TO:
        row.prop_search(obj, field.name, bpy.context.scene, "objects")
    elif field.kind is kinds.MASK:
        column = row.column(align=True)
        column.use_property_split = False
        column.label(text=field.label)
        grid = column.grid_flow(row_major=True, columns=8, even_columns=True, align=True)
        for bit in range(32):
            grid.prop(obj, field.name, index=bit, text=str(bit + 1), toggle=True)
    else:
        row.column().prop(obj, field.name)


def _draw_group(layout: UILayout, obj: Object, group: markup.Group, sections: fields.Sections) -> None:
    """Draws a widget for each field that is set, and then as text whatever else was typed."""
    in_joint = sections is not fields.BODY
    drawn: set[markup.Path] = set() if in_joint else {("joint",)}
    for index, (title, section) in enumerate(sections.items()):
        present = [field for field in section if field is TO or fields.shown(field, group) is not None]
        if present and index > 0:
            layout.label(text=title)
        for field in present:
            row = layout.row()
            _widget(row, obj, field)
            if field is TO:
                row.label(icon="BLANK1")
            else:
                _remove_button(row, field.path, in_joint)
            drawn.add(tuple(key.lower() for key in field.path))
    for path, value in markup.leaves(group):
        if tuple(key.lower() for key in path) not in drawn:
            row = layout.row()
            row.label(text=f"{'.'.join(path)}: {json.dumps(value, ensure_ascii=False)}", icon="QUESTION")
            _remove_button(row, path, in_joint)


def _draw_joints(layout: UILayout, obj: Object, physics: markup.Group) -> None:
    for index, joint in enumerate(markup.joints_of(physics)):
        is_open = index == properties.open_joint(physics)
        box = layout.box()
        row = box.row()
        title = f"{markup.get(joint, ('type',)) or 'joint'} to {markup.get(joint, ('to',)) or 'the world'}"
        row.operator("kinemesh.open_joint", text=title, icon="TRIA_DOWN" if is_open else "TRIA_RIGHT",
                     emboss=False).index = index
        row.operator("kinemesh.remove_joint", text="", icon="X", emboss=False).index = index
        if is_open:
            _draw_group(box, obj, joint, fields.of_joint(joint))
            row = box.row()
            row.menu("KINEMESH_MT_joint_fields", icon="ADD")
            row.menu("KINEMESH_MT_axis_fields", icon="ADD")
    layout.operator_menu_enum("kinemesh.add_joint", "type", icon="CONSTRAINT")


def _draw_menu(layout: UILayout, group: markup.Group, sections: fields.Sections) -> None:
    row = layout.row()
    for title, section in sections.items():
        column = row.column()
        column.label(text=title)
        column.separator()
        for field in section:
            if field is not TO and fields.shown(field, group) is None:
                column.operator("kinemesh.add_field", text=field.label).field = field.name


def _draw_joint_menu(layout: UILayout, obj: Object, of_axes: bool) -> None:
    joint = properties.group_of(markup.read(obj), True)
    _draw_menu(layout, joint, {title: section for title, section in fields.of_joint(joint).items()
                               if (section[0].path[0] == "axes") == of_axes})


class KINEMESH_MT_body_fields(Menu):
    bl_label = "Add Field"

    def draw(self, context: Context) -> None:
        _draw_menu(self.layout, markup.read(context.object), fields.BODY)


class KINEMESH_MT_joint_fields(Menu):
    bl_label = "Add Field"

    def draw(self, context: Context) -> None:
        _draw_joint_menu(self.layout, context.object, False)


class KINEMESH_MT_axis_fields(Menu):
    bl_label = "Add to an Axis"

    def draw(self, context: Context) -> None:
        _draw_joint_menu(self.layout, context.object, True)


class InPhysicsTab:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "physics"


class KINEMESH_PT_object(InPhysicsTab, Panel):
    bl_label = "Kinemesh"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.object
        row = layout.row(align=True)
        row.operator("kinemesh.add_physics", icon="ADD")
        row.operator("kinemesh.remove_physics", icon="REMOVE")
        if not markup.is_marked(obj):
            return
        owner = markup.owner_of(obj)
        if owner != obj:
            _paragraph(layout, context, "This markup is on the mesh, for every object that uses it", "MESH_DATA")
        try:
            physics = markup.read(obj)
        except markup.Unreadable as error:
            _paragraph(layout, context, f"{error}. Mend it under Custom Properties", "ERROR")
            return
        layout.use_property_split, layout.use_property_decorate = True, False
        _draw_group(layout, obj, physics, fields.BODY)
        if empties.is_misdrawn(obj):
            _paragraph(layout, context, "The collider ignores this empty's display size", "ERROR")
            layout.operator("kinemesh.apply_display_size")
        layout.menu("KINEMESH_MT_body_fields", icon="ADD")
        _draw_joints(layout, obj, physics)


class KINEMESH_PT_scene(InPhysicsTab, Panel):
    bl_label = "Kinemesh Scene"

    def draw(self, context: Context) -> None:
        layout, session = self.layout, context.window_manager.kinemesh
        layout.operator("kinemesh.convert", icon="RIGID_BODY")
        row = layout.row()
        row.prop(session, "scenery")
        row.prop(session, "conventions")
        row = layout.row(align=True)
        row.operator("kinemesh.check", icon="CHECKMARK")
        row.operator("kinemesh.export", icon="EXPORT")
        if session.summary:
            layout.label(text=session.summary)
        for finding in session.findings:
            box = layout.box()
            if finding.subject:
                box.operator("kinemesh.select_subject", text=finding.subject, icon="RESTRICT_SELECT_OFF",
                             translate=False).subject = finding.subject
            _paragraph(box, context, finding.text, ICONS[finding.level])


CLASSES = [KINEMESH_MT_body_fields, KINEMESH_MT_joint_fields, KINEMESH_MT_axis_fields, KINEMESH_PT_object,
           KINEMESH_PT_scene]
