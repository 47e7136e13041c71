ossa_layer(check USES geometry humanoid motion runtime)
