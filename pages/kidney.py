from pages.widgets.consultation import consultation

consultation("kidney")
